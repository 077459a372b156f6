import { Link } from "wouter";
import type { RunEntry } from "../../src/server/routes/runs.js";
import { sum } from "../../src/support/collections.js";
import { Failure, Loaded } from "../design/states.js";
import { Card, Page } from "../design/surfaces.js";
import { Tallies, type Tally } from "../design/Tallies.js";
import { t } from "../language/language.js";
import { briefly, formatNumber, NO_FIGURE } from "../language/numbers.js";
import { formatTime } from "../language/times.js";
import { Alerts } from "./Alerts.js";
import { Attention } from "./Attention.js";
import { consoleAddress, runAddress } from "./addresses.js";
import { useChecks, useLedger, useRuns, useSources, useStatus, useTables } from "./queries.js";
import { NewRun } from "./runs/NewRun.js";
import { RunTable } from "./runs/RunTable.js";
import { Schedules } from "./runs/Schedules.js";
import { lookOf } from "./State.js";
import { Streams } from "./sources/Streams.js";
import { statesOfTables } from "./tables/table-states.js";

function share(part: number, whole: number): string {
  return `${formatNumber(part)} / ${formatNumber(whole)}`;
}

function tallyOfRun(run: RunEntry | undefined): Tally {
  const name = t("Latest run", "最近一次运行");
  if (!run) {
    return { name, value: NO_FIGURE, href: consoleAddress("/runs") };
  }
  const { label, tone } = lookOf(run.state);
  const note = formatTime(run.startedAt ?? run.notBefore);
  return { name, value: label, tone, note, href: runAddress(run.id) };
}

function Health({ run }: { run: RunEntry | undefined }) {
  const status = useStatus().data;
  const queries = [useTables(), useChecks(), useSources(), useLedger()] as const;
  const tables = queries[0].data?.tables;
  const checks = queries[1].data?.checks;
  const sources = queries[2].data?.sources;
  const ledger = queries[3].data?.rows;
  const states = tables && status && [...statesOfTables(tables, status).values()];
  const behind = states?.filter((state) => state !== "current" && state !== "warning").length ?? 0;
  const failed = checks?.filter(({ passed }) => !passed) ?? [];
  const held = sum(sources?.map((source) => source.held) ?? []);
  const received = sum(ledger?.map((line) => line.received) ?? []);
  const ofReceived = formatNumber(received, briefly(received));
  const failedTone = failed.some(({ severity }) => severity === "block") ? "bad" : "warning";
  const tallies: Tally[] = [
    tallyOfRun(run),
    {
      name: t("Tables up to date", "已是最新的表"),
      value: states ? share(states.length - behind, states.length) : NO_FIGURE,
      tone: behind > 0 ? "warning" : undefined,
      href: consoleAddress("/tables"),
    },
    {
      name: t("Checks passed", "通过的检查"),
      value: checks ? share(checks.length - failed.length, checks.length) : NO_FIGURE,
      tone: failed.length > 0 ? failedTone : undefined,
      href: consoleAddress("/checks"),
    },
    {
      name: t("Held batches", "被拦截的批次"),
      value: sources ? formatNumber(held) : NO_FIGURE,
      tone: held > 0 ? "bad" : undefined,
      href: consoleAddress("/sources"),
    },
    {
      name: t("Rejected rows", "拒收行数"),
      value: ledger ? formatNumber(sum(ledger.map((line) => line.rejected))) : NO_FIGURE,
      note: ledger && t(`of ${ofReceived} received`, `共接收 ${ofReceived}`),
      href: consoleAddress("/sources"),
    },
  ];
  const broken = queries.find(({ data, error }) => error && !data);
  return (
    <div className="stack" aria-busy={queries.some(({ isPending }) => isPending)}>
      <Tallies label={t("Health", "健康状况")} tallies={tallies} />
      {broken && <Failure error={broken.error} onRetry={() => broken.refetch()} />}
    </div>
  );
}

export function Overview() {
  const clock = useStatus().data?.clock;
  const runs = useRuns({ limit: 5 });
  const [latest] = runs.data?.runs ?? [];
  return (
    <Page
      title={t("Overview", "总览")}
      note={clock && t(`Data as of ${formatTime(clock)}`, `数据截至 ${formatTime(clock)}`)}
      actions={<NewRun />}
    >
      <Health run={latest} />
      <Attention run={latest} />
      <Card
        title={t("Recent runs", "最近的运行")}
        actions={<Link href={consoleAddress("/runs")}>{t("All runs", "全部运行")}</Link>}
      >
        <Loaded query={runs}>{(answer) => <RunTable runs={answer.runs} />}</Loaded>
      </Card>
      <Alerts />
      <Schedules />
      <Streams />
    </Page>
  );
}
