import { Link } from "wouter";
import type { Use } from "../../../src/catalog/use/usage.js";
import { useAddress } from "../../api/address.js";
import { Segments, Select } from "../../design/controls.js";
import { Records } from "../../design/Records.js";
import { Loaded } from "../../design/states.js";
import { Badge, Card, type Tone } from "../../design/surfaces.js";
import type { TableColumn } from "../../design/Table.js";
import { t } from "../../language/language.js";
import { formatBytes, formatNumber, NO_FIGURE } from "../../language/numbers.js";
import { formatSpan } from "../../language/times.js";
import { chosenAmong, tableAddress } from "../addresses.js";
import { useMatcher } from "../Search.js";
import { countedFor, LookAgain, useSurvey } from "./survey.js";

const MOST_SHOWN = 200;

const HEATS: Record<Use["heat"], [label: string, tone: Tone]> = {
  hot: [t("Hot", "热"), "good"],
  warm: [t("Warm", "温"), "good"],
  normal: [t("Normal", "普通"), "neutral"],
  cold: [t("Cold", "冷"), "info"],
};

const ANY_HEAT = [
  { value: "", label: t("Any heat", "全部热度") },
  ...Object.entries(HEATS).map(([value, [label]]) => ({ value, label })),
] as const;

const KINDS = [
  { value: "tables", label: t("Tables", "数据表") },
  { value: "metrics", label: t("Metrics", "指标") },
] as const;

const SPANS = [
  { value: "30", label: t("30 days", "30 天") },
  { value: "60", label: t("60 days", "60 天") },
  { value: "90", label: t("90 days", "90 天") },
] as const;

const ORDERS = [
  { value: "seconds", label: t("Slowest first", "按耗时") },
  { value: "bytes", label: t("Largest first", "按存储") },
  { value: "people", label: t("Most read first", "按人员读取") },
] as const;

function amount(
  title: string,
  read: (use: Use) => number | null,
  format: (value: number) => string = formatNumber,
): TableColumn<Use> {
  function cell(use: Use) {
    const value = read(use);
    return value === null ? NO_FIGURE : format(value);
  }
  return { title, cell, look: "number" };
}

function columnsOf(days: keyof Use["people"], areMetrics: boolean): TableColumn<Use>[] {
  const ofAll: TableColumn<Use>[] = [
    {
      title: areMetrics ? t("Metric", "指标") : t("Table", "数据表"),
      cell: ({ name }) => (areMetrics ? name : <Link href={tableAddress(name)}>{name}</Link>),
    },
    {
      title: t("Heat", "热度"),
      cell: ({ heat }) => <Badge tone={HEATS[heat][1]}>{HEATS[heat][0]}</Badge>,
    },
    amount(t("By people", "人员读取"), (use) => use.people[days]),
    amount(t("By exports", "导出读取"), (use) => use.exports[days]),
  ];
  const time = amount(t("Time in 30 days", "30 天耗时"), (use) => use.seconds || null, formatSpan);
  return areMetrics
    ? [...ofAll, time]
    : [
        ...ofAll,
        amount(t("By models", "模型读取"), (use) => use.models[days]),
        time,
        amount(t("Rows", "行数"), (use) => use.rows),
        amount(t("Storage", "存储"), (use) => use.bytes || null, formatBytes),
      ];
}

function Assets({ usage }: { usage: readonly Use[] }) {
  const address = useAddress();
  const matches = useMatcher();
  const kind = chosenAmong(KINDS, address.get("kind"));
  const heat = chosenAmong(ANY_HEAT, address.get("heat"));
  const span = chosenAmong(SPANS, address.get("days"));
  const order = chosenAmong(ORDERS, address.get("order"));
  const days = Number(span) as keyof Use["people"];
  const weightOf = (use: Use) => (order === "people" ? use.people[days] : (use[order] ?? 0));
  const found = usage
    .filter((use) => (use.kind === "metric") === (kind === "metrics"))
    .filter((use) => matches(use.name) && (heat === "" || use.heat === heat))
    .sort((one, other) => weightOf(other) - weightOf(one));
  const setting = (name: string) => (value: string) => address.set({ [name]: value || undefined });
  return (
    <>
      <div className="row">
        <Segments
          label={t("Kind", "类型")}
          choices={KINDS}
          value={kind}
          onChange={setting("kind")}
        />
        <Segments
          label={t("Reads in", "统计范围")}
          choices={SPANS}
          value={span}
          onChange={setting("days")}
        />
        <Select
          label={t("Heat", "热度")}
          choices={ANY_HEAT}
          value={heat}
          onChange={setting("heat")}
        />
        <Select
          label={t("Order", "排序")}
          choices={ORDERS}
          value={order}
          onChange={setting("order")}
        />
      </div>
      <Records
        label={t("Use and cost", "使用与成本")}
        columns={columnsOf(days, kind === "metrics")}
        items={found.slice(0, MOST_SHOWN)}
        empty={t("There are none of these.", "没有符合条件的内容。")}
      />
      {found.length > MOST_SHOWN && (
        <p className="quiet">
          {t(
            `These are the first ${MOST_SHOWN} of ${found.length}. Search to find the others.`,
            `共 ${found.length} 项，仅显示前 ${MOST_SHOWN} 项，其余请搜索。`,
          )}
        </p>
      )}
    </>
  );
}

export function Usage() {
  const query = useSurvey<{ usage: Use[] }>("/usage");
  return (
    <Loaded query={query} height={400}>
      {({ usage }) => (
        <Card title={t("Use and cost", "使用与成本")} actions={<LookAgain query={query} />}>
          <div className="stack">
            <p className="quiet">
              {countedFor(Math.max(0, ...usage.map(({ watchedDays }) => watchedDays)))}
              {t(
                " Heat goes by the days on which a person or an export read it, or anything made from it.",
                "热度取决于它或它的下游有多少天被人员或导出读取。",
              )}
            </p>
            <Assets usage={usage} />
          </div>
        </Card>
      )}
    </Loaded>
  );
}
