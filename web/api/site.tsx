// What every page needs: who is signed in, the project's words, and what there is to ask for.
import { type Query, useQueries, useQueryClient } from "@tanstack/react-query";
import { createContext, useContext, useEffect, useRef } from "react";
import type { ShownBoard } from "../../src/app/boards.js";
import type { MetricEntry } from "../../src/app/catalog.js";
import type { Principal } from "../../src/control/access.js";
import type { Site as Project } from "../../src/server/routes/boards.js";
import type { Pending } from "../design/states.js";
import { queryOf } from "./hooks.js";

export type Me = Pick<Principal, "name" | "kind" | "role" | "where" | "policies">;

export interface Site extends Project {
  me: Me;
  boards: ShownBoard[];
  metrics: Map<string, MetricEntry>;
}

/** These change with the site's edition, and not with each publish. */
export function isCatalog({ queryKey: [path] }: Query): boolean {
  return path === "/metrics" || path === "/boards";
}

interface Part<Answer> {
  data: Answer | undefined;
  error: Error | null;
  refetch(): unknown;
}

function combine(
  parts: [
    Part<Project>,
    Part<Me>,
    Part<{ boards: ShownBoard[] }>,
    Part<{ metrics: MetricEntry[] }>,
  ],
): Pending<Site> {
  const [{ data: project }, { data: me }, { data: boards }, { data: catalog }] = parts;
  const metrics = new Map(catalog?.metrics.map((metric) => [metric.name, metric]));
  return {
    data: project && me && boards && catalog && { ...project, ...boards, me, metrics },
    error: parts.find(({ error }) => error)?.error ?? null,
    isPlaceholderData: false,
    refetch: () => Promise.all(parts.map((part) => part.refetch())),
  };
}

export function useSiteQuery(): Pending<Site> {
  const site = useQueries({
    queries: [
      queryOf<Project>("/site"),
      queryOf<Me>("/me"),
      queryOf<{ boards: ShownBoard[] }>("/boards"),
      queryOf<{ metrics: MetricEntry[] }>("/metrics"),
    ],
    combine,
  });
  const client = useQueryClient();
  const edition = site.data?.edition;
  const shown = useRef(edition);
  useEffect(() => {
    if (shown.current !== undefined && shown.current !== edition) {
      void client.invalidateQueries({ predicate: isCatalog });
    }
    shown.current = edition;
  }, [client, edition]);
  return site;
}

export const SiteContext = createContext<Site | undefined>(undefined);

export function useSite(): Site {
  const site = useContext(SiteContext);
  if (!site) {
    throw new Error("useSite is for pages inside the shell");
  }
  return site;
}

/** Whether they may see detail rows. */
export function isAnalyst({ me }: Site): boolean {
  return me.role === "analyst" || me.role === "admin";
}
