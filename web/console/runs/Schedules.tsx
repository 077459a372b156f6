import { Link } from "wouter";
import type { ScheduleEntry } from "../../../src/server/routes/runs.js";
import { useApi } from "../../api/hooks.js";
import { Records } from "../../design/Records.js";
import { Failure } from "../../design/states.js";
import { Card } from "../../design/surfaces.js";
import type { TableColumn } from "../../design/Table.js";
import { t } from "../../language/language.js";
import { NO_FIGURE } from "../../language/numbers.js";
import { formatTime } from "../../language/times.js";
import { consoleAddress } from "../addresses.js";
import { PACE } from "../queries.js";

const COLUMNS: TableColumn<ScheduleEntry>[] = [
  {
    title: t("Schedule", "名称"),
    cell: ({ name }) => <Link href={consoleAddress("/runs", { schedule: name })}>{name}</Link>,
  },
  {
    title: t("When", "触发条件"),
    look: "mono",
    cell: ({ cron, onFiles }) =>
      [cron, onFiles && t("on new files", "有新文件时")].filter(Boolean).join(" · "),
  },
  { title: t("Tables", "范围"), cell: ({ select }) => select ?? t("Everything", "全部") },
  { title: t("Deadline", "截止时间"), cell: ({ deadline }) => deadline ?? NO_FIGURE },
  { title: t("Next", "下次运行"), cell: ({ nextAt }) => (nextAt ? formatTime(nextAt) : NO_FIGURE) },
];

export function useSchedules() {
  return useApi<{ schedules: ScheduleEntry[] }>("/schedules", {}, { refetchInterval: PACE.slow });
}

/** Nothing if the project has none. */
export function Schedules() {
  const { data, error } = useSchedules();
  if (!data?.schedules.length) {
    return <Failure error={error} />;
  }
  const title = t("Schedules", "调度");
  return (
    <Card title={title}>
      <Records label={title} columns={COLUMNS} items={data.schedules} />
    </Card>
  );
}
