import { RotateCw, Square } from "lucide-react";
import { Link, useLocation } from "wouter";
import type { RunEntry, RunLine } from "../../../src/server/routes/runs.js";
import { call } from "../../api/client.js";
import { useAction, useApi } from "../../api/hooks.js";
import { Button } from "../../design/controls.js";
import { Failure, Loaded, Notice } from "../../design/states.js";
import { Card, Page } from "../../design/surfaces.js";
import { Tallies } from "../../design/Tallies.js";
import { t } from "../../language/language.js";
import { formatNumber, NO_FIGURE } from "../../language/numbers.js";
import { formatTime } from "../../language/times.js";
import { runAddress, sourceAddress } from "../addresses.js";
import { Finding } from "../Finding.js";
import { isOpen, PACE, useIsAdmin } from "../queries.js";
import { lookOf } from "../State.js";
import { sourceOfHold } from "../tables/table-states.js";
import { Log } from "./Log.js";
import { causeOf, scopeOf, spanOf } from "./RunTable.js";
import { Steps } from "./Steps.js";

type LoggedRun = RunEntry & { log: RunLine[] };

function noteOf(run: RunEntry): string {
  const attempt = run.attempt > 1 && t(`attempt ${run.attempt}`, `第 ${run.attempt} 次尝试`);
  const parts = [formatTime(run.startedAt ?? run.notBefore), causeOf(run), scopeOf(run), attempt];
  return parts.filter(Boolean).join(" · ");
}

function Outcome({ run }: { run: RunEntry }) {
  const { label, tone } = lookOf(run.state);
  const count = (value: number | undefined) =>
    value === undefined ? NO_FIGURE : formatNumber(value);
  const tables = run.steps.filter(({ kind }) => kind === "table").length;
  const tallies = [
    { name: t("State", "状态"), value: label, tone },
    { name: t("Took", "耗时"), value: spanOf(run) },
    { name: t("Received", "接收"), value: count(run.counts?.received) },
    { name: t("Duplicate", "重复"), value: count(run.counts?.duplicate) },
    { name: t("Rejected", "拒收"), value: count(run.counts?.rejected) },
    { name: t("Tables built", "构建的表"), value: count(run.counts ? tables : undefined) },
  ];
  return <Tallies label={t("Outcome", "运行结果")} tallies={tallies} />;
}

function Failures({ failures }: RunEntry) {
  return (
    <Card title={t("What went wrong", "失败原因")}>
      <ul className="findings">
        {failures.map((problem) => {
          const source = sourceOfHold(problem);
          return (
            <Finding
              key={`${problem.place?.file} ${problem.cause}`}
              state={source ? "held" : "failed"}
              title={source && <Link href={sourceAddress(source)}>{source}</Link>}
              problem={problem}
            />
          );
        })}
      </ul>
    </Card>
  );
}

function Progress({ run }: { run: LoggedRun }) {
  const { cancelledBy: who } = run;
  const cancelling = isOpen(run)
    ? t(`${who} has asked to stop it.`, `${who} 已请求停止。`)
    : t(`${who} cancelled it.`, `已由 ${who} 取消。`);
  const isCancelled = run.state === "cancelled";
  return (
    <>
      <Outcome run={run} />
      {who && (isOpen(run) || isCancelled) && <Notice>{cancelling}</Notice>}
      {run.failures.length > 0 && !isCancelled && <Failures {...run} />}
      <Steps run={run} log={run.log} />
      <Log log={run.log} />
    </>
  );
}

export function RunPage({ id }: { id: string }) {
  const [, navigate] = useLocation();
  const isAdmin = useIsAdmin();
  const path = `/runs/${encodeURIComponent(id)}`;
  const query = useApi<LoggedRun>(
    path,
    {},
    { refetchInterval: ({ state }) => state.data && isOpen(state.data) && PACE.busy },
  );
  const repeat = useAction(() => call<RunEntry>(`${path}/repeat`, { method: "POST" }));
  const cancel = useAction(() => call<RunEntry>(`${path}/cancel`, { method: "POST" }));
  const run = query.data;
  const action =
    run && isOpen(run) ? (
      <Button
        look="danger"
        icon={Square}
        disabled={cancel.isPending || run.cancelledBy !== null}
        onClick={() => cancel.mutate()}
      >
        {t("Cancel run", "取消运行")}
      </Button>
    ) : (
      <Button
        look="primary"
        icon={RotateCw}
        disabled={repeat.isPending}
        onClick={() =>
          repeat.mutate(undefined, { onSuccess: (next) => navigate(runAddress(next.id)) })
        }
      >
        {t("Run again", "重新运行")}
      </Button>
    );
  return (
    <Page
      title={t(`Run ${id}`, `运行 ${id}`)}
      note={run && noteOf(run)}
      actions={isAdmin && run && action}
    >
      <Failure error={repeat.error ?? cancel.error} />
      <Loaded query={query} height={400}>
        {(loaded) => <Progress run={loaded} />}
      </Loaded>
    </Page>
  );
}
