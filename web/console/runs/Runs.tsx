import type { CSSProperties } from "react";
import type { RunEntry } from "../../../src/server/routes/runs.js";
import { groupBy } from "../../../src/support/collections.js";
import { addSeconds, secondsBetween } from "../../../src/support/time.js";
import { useAddress } from "../../api/address.js";
import { Select } from "../../design/controls.js";
import { Loaded } from "../../design/states.js";
import { Card, Page } from "../../design/surfaces.js";
import { type Span, Timeline } from "../../design/Timeline.js";
import { t } from "../../language/language.js";
import { formatDate, formatTime } from "../../language/times.js";
import { runAddress } from "../addresses.js";
import { Pager } from "../Pager.js";
import { useRuns } from "../queries.js";
import { lookOf } from "../State.js";
import { NewRun } from "./NewRun.js";
import { CAUSES, RunTable, spanOf } from "./RunTable.js";
import { Schedules, useSchedules } from "./Schedules.js";

const PAGE = 50;
const DAY_SECONDS = 86_400;

function laneOf({ schedule, cause }: RunEntry): string {
  return schedule ?? CAUSES[cause];
}

function History({ runs }: { runs: readonly RunEntry[] }) {
  const [first] = runs.flatMap(({ startedAt }) => startedAt ?? []).sort();
  if (first === undefined) {
    return null;
  }
  const started = runs.filter(({ startedAt }) => startedAt !== null).toReversed();
  const startOf = (run: RunEntry) => secondsBetween(first, run.startedAt ?? first);
  const endOf = (run: RunEntry) => startOf(run) + (run.seconds ?? 0);
  const length = Math.max(1, ...started.map(endOf));
  function barOf(run: RunEntry): Span {
    const { label, tone } = lookOf(run.state);
    const title = `${run.id} · ${label} · ${spanOf(run)}`;
    const href = runAddress(run.id);
    return { from: startOf(run) / length, to: endOf(run) / length, tone, title, href };
  }
  function markAt(share: number): string {
    const time = addSeconds(first ?? "", Math.round(share * length));
    return length < DAY_SECONDS ? formatDate(time, { timeStyle: "medium" }) : formatTime(time);
  }
  const lanes = groupBy(started, laneOf).map((alike) => ({
    name: laneOf(alike[0]),
    note: `× ${alike.length}`,
    spans: alike.map(barOf),
  }));
  const title = t("Timeline", "时间线");
  return (
    <Card title={title} style={{ "--names": "min(140px, 22%)" } as CSSProperties}>
      <Timeline label={title} lanes={lanes} markAt={markAt} />
    </Card>
  );
}

export function Runs() {
  const address = useAddress();
  const schedule = address.get("schedule");
  const query = useRuns({ schedule, before: address.get("before"), limit: PAGE + 1 });
  const schedules = useSchedules().data?.schedules ?? [];
  const choices = [
    { value: "", label: t("All runs", "全部运行") },
    ...schedules.map(({ name }) => ({ value: name, label: name })),
  ];
  const actions = (
    <>
      {schedules.length > 0 && (
        <Select
          label={t("Schedule", "调度")}
          choices={choices}
          value={schedule ?? ""}
          onChange={(value) => address.set({ schedule: value || undefined, before: undefined })}
        />
      )}
      <NewRun />
    </>
  );
  return (
    <Page title={t("Runs", "运行")} actions={actions}>
      <Loaded query={query} height={300}>
        {({ runs }) => (
          <>
            <History runs={runs.slice(0, PAGE)} />
            <Card>
              <RunTable runs={runs.slice(0, PAGE)} />
              <Pager last={runs.length > PAGE ? runs[PAGE - 1]?.id : undefined} />
            </Card>
          </>
        )}
      </Loaded>
      <Schedules />
    </Page>
  );
}
