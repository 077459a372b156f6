// How the things that lineage joins are named, and where each leads.
import { Link } from "wouter";
import type { AssetKind } from "../../../src/catalog/lineage/assets.js";
import type { Described } from "../../../src/catalog/lineage/lineage.js";
import type { UseName } from "../../../src/catalog/lineage/uses.js";
import type { Parameters } from "../../api/client.js";
import { inLanguage, t } from "../../language/language.js";
import { consoleAddress, tableAddress } from "../addresses.js";

export const ASSET_KINDS: Record<AssetKind, string> = {
  table: t("Table", "表"),
  column: t("Column", "字段"),
  metric: t("Metric", "指标"),
  board: t("Board", "看板"),
  export: t("Export", "导出"),
  alert: t("Alert", "告警"),
  report: t("Report", "报告"),
  feed: t("Feed", "接入"),
  map: t("Code map", "码表"),
};

export const USES: Record<UseName, string> = {
  value: t("Value", "取值"),
  join: t("Join", "关联"),
  filter: t("Filter", "过滤"),
  group: t("Grouping", "分组"),
  order: t("Order", "排序"),
  reject: t("Rejection", "拒收"),
  rows: t("Rows", "行来源"),
  dimension: t("Dimension", "维度"),
  summary: t("Summary", "预汇总"),
  unknown: t("Not traced", "无法解析"),
};

/** What was received has no page as a table. */
function hasPage(table: string): boolean {
  return !table.startsWith("ods.") && !table.startsWith("feeds.");
}

export function lineageAddress({ name, kind, parent }: Described, view: Parameters = {}): string {
  const table = kind === "table" ? name : parent;
  if (table === undefined || !hasPage(table)) {
    return consoleAddress("/lineage", { name, ...view });
  }
  const column = parent && name.slice(parent.length + 1);
  return tableAddress(table, { tab: "lineage", column, ...view });
}

export function AssetLink({ asset, href }: { asset: Described; href: string }) {
  const label = asset.label && inLanguage(asset.label);
  return (
    <>
      <Link href={href}>{asset.name}</Link>
      {label && <span className="quiet"> {label}</span>}
    </>
  );
}

/** The table's own page, and otherwise the lineage. */
export function addressOf(asset: Described): string {
  return asset.kind === "table" && hasPage(asset.name)
    ? tableAddress(asset.name)
    : lineageAddress(asset);
}
