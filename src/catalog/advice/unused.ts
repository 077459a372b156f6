// Tables, metrics and packs that nobody needs.

import { metricKey, tableKey } from "../../control/entries.js";
import {
  isCompanion,
  isGenerated,
  type Metric,
  type Pack,
  type Project,
} from "../../project/project.js";
import { receiversOf } from "../../project/serving.js";
import { known, reachable, sum } from "../../support/collections.js";
import { isDeprecated } from "../dictionary/deprecation.js";
import { graphOf } from "../lineage/graph.js";
import { inputKeysOf, keysOf } from "../use/entries-of.js";
import { keyOf, type Use } from "../use/usage.js";
import type { Advice, Facts } from "./advice.js";
import { isOwn, packOf } from "./makers.js";

/** Long enough for what is read once a quarter. */
export const WATCHED_DAYS = 90;

/** A pack's assets cannot be removed one by one, so a pack is named only as a whole. */
export function unused(facts: Facts): Advice[] {
  const { project, usage } = facts;
  const isWanted = (use: Use) => use.people[90] > 0 || use.watchedDays < WATCHED_DAYS;
  const wanted = withNeeds(project, [...usage.filter(isWanted).map(keyOf), ...configured(project)]);
  const packs = project.packs.map((pack) => ({
    pack,
    assets: usage.filter((use) => packOf(project, assetOf(project, use)) === pack),
  }));
  // A pack without metrics is there for other packs.
  const idle = packs.filter(
    ({ assets }) =>
      assets.some(({ kind }) => kind === "metric") && !assets.some((use) => wanted.has(keyOf(use))),
  );
  const staying = packs.filter((one) => !idle.includes(one)).flatMap(({ assets }) => assets);
  const kept = withNeeds(project, [...wanted, ...staying.map(keyOf)]);
  const own = usage.filter(
    (use) => use.heat === "cold" && !kept.has(keyOf(use)) && isRemovable(project, use),
  );
  return [
    ...idle.map(({ pack, assets }) => aboutPack(facts, pack, assets)),
    ...own.map((use) => (isSummary(project, use) ? aboutSummary : aboutAsset)(facts, use)),
  ];
}

/** The tables that serve a summary go with it. */
function isRemovable(project: Project, use: Use): boolean {
  const servesSummary =
    use.kind === "table" &&
    isGenerated(known(project.tables, use.name)) &&
    !isSummary(project, use);
  return !servesSummary && isOwn(project, assetOf(project, use));
}

function isSummary({ summaries }: Project, use: Use): boolean {
  return use.kind === "table" && summaries.some(({ name }) => name === use.name);
}

function assetOf({ tables, metrics }: Project, { name, kind }: Use) {
  return kind === "metric" ? known(metrics, name) : known(tables, name);
}

/** What the project's files name, however seldom it is read. A pack's alerts count if they are sent. */
function configured(project: Project): string[] {
  const notices = [...project.alerts, ...project.reports].filter(
    (notice) => isOwn(project, notice) || receiversOf(project, notice.name).length > 0,
  );
  const exports = [...project.exports.values()];
  return keysOf(project, {
    metrics: [...notices, ...exports].flatMap(({ metrics }) => metrics ?? []),
    tables: [
      ...exports.flatMap(({ model }) => model ?? []),
      ...project.policies.map(({ table }) => table),
    ],
  });
}

/** With all that they are made from or checked against. */
function withNeeds(project: Project, keys: readonly string[]): Set<string> {
  const needs = inputKeysOf(project);
  for (const { name, checks } of project.tables.values()) {
    const tables = checks.flatMap(({ reads }) => reads);
    const metrics = checks.flatMap(({ forecast }) => forecast?.metric ?? []);
    known(needs, tableKey(name)).push(...tables.map(tableKey), ...metrics.map(metricKey));
  }
  return reachable(keys, (key) => needs.get(key));
}

/** What a source has received stays when its file goes. */
function savingsOf({ measured }: Facts, assets: readonly Use[]): Advice["saves"] {
  const tables = assets.filter(({ kind }) => kind !== "metric");
  const stored = tables.flatMap(({ name }) => measured.get(name) ?? []);
  return {
    seconds: sum(tables.map(({ seconds }) => seconds)),
    bytes: sum(stored.map(({ bytes, received }) => bytes - received)),
  };
}

function aboutPack(facts: Facts, { name }: Pack, assets: readonly Use[]): Advice {
  return {
    kind: "unused",
    subject: name,
    place: { file: "tallyhouse.yaml" },
    evidence: {
      en: `For ${WATCHED_DAYS} days, nobody has read any of this pack's ${assets.length} tables and metrics, and nothing is sent from them.`,
      zh: `${WATCHED_DAYS} 天来无人读取该业务包的 ${assets.length} 张表和指标，也没有任何内容从中发出。`,
    },
    fix: { en: "Take it out of packs.", zh: "将它从 packs 中移除。" },
    saves: savingsOf(facts, assets),
  };
}

function aboutSummary(facts: Facts, use: Use): Advice {
  return {
    kind: "unused",
    subject: use.name,
    place: assetOf(facts.project, use).at(),
    evidence: {
      en: `For ${WATCHED_DAYS} days, this summary has answered no question.`,
      zh: `${WATCHED_DAYS} 天来，没有任何查询由这张汇总表回答。`,
    },
    fix: {
      en: `Take it out of summaries, or list under "by" the columns that its metrics are asked by.`,
      zh: "将它从 summaries 中移除，或在“by”中列出查询这些指标时实际使用的列。",
    },
    saves: savingsOf(facts, [use]),
  };
}

function aboutAsset(facts: Facts, use: Use): Advice {
  const { project } = facts;
  return {
    kind: "unused",
    subject: use.name,
    place: assetOf(project, use).at(),
    evidence: {
      en: `For ${WATCHED_DAYS} days, no person, export, alert or report has read it, or anything made from it.`,
      zh: `${WATCHED_DAYS} 天来，没有人员、导出、告警或报表读取它或它的任何下游。`,
    },
    fix:
      use.kind === "metric"
        ? fixOfMetric(project, known(project.metrics, use.name))
        : fixOfTable(facts, use.name),
    saves: savingsOf(facts, [use]),
  };
}

function fixOfMetric(project: Project, metric: Metric): Advice["fix"] {
  const { outputs } = known(graphOf(project).metrics, metric.name);
  const showing = outputs
    .filter(({ kind }) => kind === "board")
    .map(({ name }) => name.slice("boards.".length))
    .join(", ");
  const command = `tallyhouse deprecate ${metric.name}`;
  const [en, zh] = isDeprecated(project, metric)
    ? ["It is deprecated, so remove it", "它已弃用，可以删除"]
    : [`Run "${command}", and later remove it`, `先运行“${command}”，之后再删除`];
  return {
    en: `${en}${showing && `, also from the boards: ${showing}`}.`,
    zh: `${zh}${showing && `，并从这些看板中移除：${showing}`}。`,
  };
}

function fixOfTable({ project, measured }: Facts, name: string): Advice["fix"] {
  const table = known(project.tables, name);
  const [en, zh] = isCompanion(table)
    ? [`Remove "${table.kind}: true" from its source`, `从数据源中删除“${table.kind}: true”`]
    : ["Delete its file", "删除它的文件"];
  const [lossEn, lossZh] = measured.get(name)?.hasFrozenRows
    ? [
        " Its days whose detail has expired cannot be built again.",
        "其中明细已过期的日期无法重建。",
      ]
    : ["", ""];
  return {
    en: `${en}, unless another tool reads it directly. The next run of everything drops the table.${lossEn}`,
    zh: `若没有其他工具直接读取它，请${zh}。下一次完整运行会删除该表。${lossZh}`,
  };
}
