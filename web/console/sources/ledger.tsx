// The ledger's columns, for a source, a batch or a previewed file.
import type { Counts } from "../../../src/ingest/ledger.js";
import type { TableColumn } from "../../design/Table.js";
import { Tallies } from "../../design/Tallies.js";
import { t } from "../../language/language.js";
import { formatNumber } from "../../language/numbers.js";

type Standing = keyof Counts;

const NAMES: Record<Standing, string> = {
  received: t("Received", "接收"),
  kept: t("Kept", "保留"),
  duplicate: t("Duplicate", "重复"),
  rejected: t("Rejected", "拒收"),
  deleted: t("Deleted", "删除"),
  filtered: t("Filtered", "过滤"),
  withdrawn: t("Withdrawn", "撤回"),
  expired: t("Expired", "过期"),
  erased: t("Erased", "清除"),
  pending: t("Pending", "待发布"),
};

const ALWAYS: Standing[] = ["received", "kept", "duplicate", "rejected"];

/** The rarer ones only if they hold rows, so that what is shown still adds up. */
function standingsIn(all: readonly Counts[]): Standing[] {
  const standings = Object.keys(NAMES) as Standing[];
  return standings.filter((name) => ALWAYS.includes(name) || all.some((own) => own[name] > 0));
}

export function ledgerColumns<Item>(
  items: readonly Item[],
  countsOf: (item: Item) => Counts,
): TableColumn<Item>[] {
  return standingsIn(items.map(countsOf)).map((name) => ({
    title: NAMES[name],
    look: "number",
    cell(item) {
      const rows = countsOf(item)[name];
      return <span className={rows === 0 ? "quiet" : undefined}>{formatNumber(rows)}</span>;
    },
  }));
}

export function Ledger({ counts }: { counts: Counts }) {
  const tallies = standingsIn([counts]).map((name) => ({
    name: NAMES[name],
    value: formatNumber(counts[name]),
    tone: name === "rejected" && counts.rejected > 0 ? ("warning" as const) : undefined,
  }));
  return <Tallies label={t("Ledger", "台账")} tallies={tallies} />;
}
