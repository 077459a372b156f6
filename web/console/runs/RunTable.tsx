import { Link } from "wouter";
import type { RunEntry } from "../../../src/server/routes/runs.js";
import { Records } from "../../design/Records.js";
import type { TableColumn } from "../../design/Table.js";
import { t } from "../../language/language.js";
import { formatNumber, NO_FIGURE } from "../../language/numbers.js";
import { formatSpan, formatTime } from "../../language/times.js";
import { runAddress } from "../addresses.js";
import { State } from "../State.js";

export const CAUSES: Record<RunEntry["cause"], string> = {
  schedule: t("Schedule", "定时"),
  files: t("New files", "新文件"),
  retry: t("Retry", "重试"),
  request: t("Request", "手动"),
  command: t("Command", "命令行"),
  edit: t("Edit", "项目变更"),
};

export function causeOf({ cause, schedule, by }: RunEntry): string {
  return [CAUSES[cause], schedule ?? by].filter(Boolean).join(" · ");
}

export function scopeOf({ options: { select, full, exports } }: RunEntry): string {
  const parts = [
    select ?? t("Everything", "全部"),
    full && t("in full", "全量"),
    exports === false && t("no exports", "不导出"),
  ];
  return parts.filter(Boolean).join(" · ");
}

export function spanOf({ seconds }: RunEntry): string {
  return seconds === null ? NO_FIGURE : formatSpan(seconds);
}

export const RUN_COLUMNS: TableColumn<RunEntry>[] = [
  {
    title: t("Run", "运行"),
    cell: ({ id }) => <Link href={runAddress(id)}>{t(`Run ${id}`, `运行 ${id}`)}</Link>,
  },
  { title: t("State", "状态"), cell: ({ state }) => <State state={state} /> },
  { title: t("Start", "开始时间"), cell: (run) => formatTime(run.startedAt ?? run.notBefore) },
  { title: t("Cause", "触发方式"), cell: causeOf },
];

const COLUMNS: TableColumn<RunEntry>[] = [
  ...RUN_COLUMNS,
  { title: t("Tables", "范围"), cell: scopeOf },
  { title: t("Took", "耗时"), look: "number", cell: spanOf },
  {
    title: t("Received", "接收"),
    look: "number",
    cell: ({ counts }) => (counts ? formatNumber(counts.received) : NO_FIGURE),
  },
  {
    title: t("Rejected", "拒收"),
    look: "number",
    cell: ({ counts }) => (counts ? formatNumber(counts.rejected) : NO_FIGURE),
  },
];

export function RunTable({ runs }: { runs: readonly RunEntry[] }) {
  return (
    <Records
      label={t("Runs", "运行")}
      columns={COLUMNS}
      items={runs}
      empty={t(
        "No runs here. Those of the command line are not listed.",
        "暂无运行记录。命令行发起的运行不在此列。",
      )}
    />
  );
}
