import { Send } from "lucide-react";
import { Link } from "wouter";
import type { ExportEntry } from "../../src/app/console/exports.js";
import type { RunEntry } from "../../src/server/routes/runs.js";
import { useApi } from "../api/hooks.js";
import { Empty, Loaded, Problems } from "../design/states.js";
import { Card, Facts, Page } from "../design/surfaces.js";
import { t } from "../language/language.js";
import { formatTime } from "../language/times.js";
import { runAddress, tableAddress } from "./addresses.js";
import { PACE, useRuns } from "./queries.js";
import { NewRun } from "./runs/NewRun.js";
import { State } from "./State.js";
import { countOfRows, wordedProblem } from "./wording.js";

function lastSending(name: string, runs: readonly RunEntry[]) {
  for (const { id, steps, endedAt } of runs) {
    const step = steps.find((one) => one.kind === "export" && one.name === name);
    if (step && endedAt) {
      return (
        <Link href={runAddress(id)}>
          {formatTime(endedAt)} · {countOfRows(step.count)}
        </Link>
      );
    }
  }
  return undefined;
}

function ExportCard({ own, runs }: { own: ExportEntry; runs: readonly RunEntry[] }) {
  const tables = own.tables.map((name) => (
    <Link key={name} href={tableAddress(name)}>
      {name}
    </Link>
  ));
  return (
    <Card
      title={
        <span className="row">
          {own.name} <State state={own.state} />
        </span>
      }
      actions={<NewRun select={`exports.${own.name}`} label={t("Send", "立即导出")} look="plain" />}
    >
      {own.description && <p>{own.description}</p>}
      <Facts
        facts={[
          [t("To", "目标"), own.target],
          [t("Metrics", "指标"), own.metrics.join(", ")],
          [
            t("From", "来源"),
            <span key="tables" className="row">
              {tables}
            </span>,
          ],
          [t("Last written", "最近写入"), lastSending(own.name, runs)],
        ]}
      />
      <Problems tone="bad" problems={own.failures.map(wordedProblem)} />
    </Card>
  );
}

export function Exports() {
  const query = useApi<{ exports: ExportEntry[] }>("/exports", {}, { refetchInterval: PACE.idle });
  const runs = useRuns({ limit: 50 }).data?.runs ?? [];
  function list({ exports }: { exports: ExportEntry[] }) {
    if (exports.length === 0) {
      return (
        <Card>
          <Empty icon={Send}>
            {t(
              "There are no exports. A file in the project's exports/ folder defines one.",
              "尚无导出任务。可在项目的 exports/ 目录中添加文件来定义。",
            )}
          </Empty>
        </Card>
      );
    }
    return (
      <div className="columns">
        {exports.map((own) => (
          <ExportCard key={own.name} own={own} runs={runs} />
        ))}
      </div>
    );
  }
  return (
    <Page
      title={t("Exports", "导出")}
      note={t("Report tables and files that runs keep up to date.", "随运行同步的报表库表和文件。")}
    >
      <Loaded query={query}>{list}</Loaded>
    </Page>
  );
}
