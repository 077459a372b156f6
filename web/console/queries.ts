// The routes that several pages read.
import type { SourceEntry } from "../../src/app/console/sources.js";
import type { Counts } from "../../src/ingest/ledger.js";
import type { PrincipalEntry } from "../../src/server/routes/access.js";
import type { RunEntry } from "../../src/server/routes/runs.js";
import type { CheckEntry, StatusAnswer, TableEntry } from "../../src/server/routes/warehouse.js";
import type { Parameters, Rows } from "../api/client.js";
import { useApi } from "../api/hooks.js";

/** Runs, files and lag change without a publish, so they are asked for again, in milliseconds. */
export const PACE = { busy: 1000, idle: 5000, slow: 15_000 };

export type LedgerLine = Counts & { source: string };

export function useIsAdmin(): boolean {
  return useApi<PrincipalEntry>("/me", {}, { staleTime: Infinity }).data?.role === "admin";
}

export function useStatus() {
  return useApi<StatusAnswer>("/status", {}, { refetchInterval: PACE.slow });
}

export function useTables() {
  return useApi<{ tables: TableEntry[] }>("/tables");
}

export function useSources() {
  return useApi<{ sources: SourceEntry[] }>("/sources");
}

export function useLedger() {
  return useApi<Rows<LedgerLine>>("/ledger");
}

export function useChecks() {
  return useApi<{ checks: CheckEntry[] }>("/checks");
}

export function isOpen({ endedAt }: RunEntry): boolean {
  return endedAt === null;
}

export function useRuns(parameters: Parameters) {
  return useApi<{ runs: RunEntry[] }>("/runs", parameters, {
    refetchInterval: ({ state }) => (state.data?.runs.some(isOpen) ? PACE.busy : PACE.idle),
  });
}
