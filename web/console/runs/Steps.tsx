// A run does one thing after another, and logs the start of each. So its log is its timeline.
import type { RunEntry, RunLine } from "../../../src/server/routes/runs.js";
import { groupBy } from "../../../src/support/collections.js";
import type { Problem } from "../../../src/support/problem.js";
import { useAddress } from "../../api/address.js";
import { Segments } from "../../design/controls.js";
import { Card, type Tone } from "../../design/surfaces.js";
import { type Lane, Timeline } from "../../design/Timeline.js";
import { t } from "../../language/language.js";
import { formatSpan } from "../../language/times.js";
import { chosenAmong, tableAddress } from "../addresses.js";
import { lookOf } from "../State.js";
import { sourceOfHold } from "../tables/table-states.js";
import { worded } from "../wording.js";

/** A first load names thousands of files. */
const MOST_FILE_LANES = 12;

const ORDERS = [
  { value: "time", label: t("In order", "按顺序") },
  { value: "slowest", label: t("Slowest first", "按耗时") },
] as const;

interface Step {
  /** Its lane: a table, or else what the log says. */
  subject: string;
  table: string | undefined;
  /** Set where it is one of the table's checks. */
  check: string | undefined;
  from: number;
  to: number;
  /** It was under way when the log was read, or when the run broke off. */
  isUnfinished: boolean;
}

function stepsOf(run: RunEntry, log: readonly RunLine[]): Step[] {
  const starts = log.filter(({ level }) => level === "info");
  const isFile = (text: string) => text.startsWith("Reading ");
  const files = starts.filter(({ text }) => isFile(text)).length;
  const allFiles = t(`Reading ${files} files`, `读取 ${files} 个文件`);
  return starts.map(({ text, second }, at) => {
    const next = starts[at + 1];
    const [, table, check] = /^Building ([^\s:]+)(?:: (.*))?$/.exec(text) ?? [];
    return {
      subject: files > MOST_FILE_LANES && isFile(text) ? allFiles : (table ?? text),
      table,
      check,
      from: second,
      to: Math.max(second, next?.second ?? run.seconds ?? 0),
      isUnfinished: next === undefined && run.counts === null,
    };
  });
}

function isToBlame({ subject, check }: Step, failure: Problem): boolean {
  const { cause } = failure;
  if (check !== undefined) {
    return cause.startsWith(`${subject} fails the check ${check}`);
  }
  return (
    cause.startsWith(`${subject} cannot be built`) ||
    cause.startsWith(subject.replace(/^Sending the (.*)/, "The $1 failed")) ||
    subject === `dwd.${sourceOfHold(failure)}`
  );
}

function toneOf(run: RunEntry, step: Step): Tone {
  if (step.isUnfinished) {
    return lookOf(run.state).tone;
  }
  if (run.failures.some((failure) => isToBlame(step, failure))) {
    return "bad";
  }
  return step.check === undefined ? "good" : "neutral";
}

function secondsIn(steps: readonly Step[]): number {
  return steps.reduce((total, { from, to }) => total + to - from, 0);
}

function laneOf(run: RunEntry, steps: readonly [Step, ...Step[]], length: number): Lane {
  const [{ subject, table }] = steps;
  return {
    name: table ?? worded(subject),
    href: table && tableAddress(table),
    note: formatSpan(secondsIn(steps)),
    spans: steps.map((step) => ({
      from: step.from / length,
      to: step.to / length,
      tone: toneOf(run, step),
      title: `${step.check ?? worded(subject)} · ${formatSpan(step.to - step.from)}`,
    })),
  };
}

export function Steps({ run, log }: { run: RunEntry; log: readonly RunLine[] }) {
  const address = useAddress();
  const order = chosenAmong(ORDERS, address.get("order"));
  const steps = stepsOf(run, log);
  const length = steps.at(-1)?.to;
  if (!length) {
    return null;
  }
  const groups = groupBy(steps, ({ subject }) => subject);
  if (order === "slowest") {
    groups.sort((one, other) => secondsIn(other) - secondsIn(one));
  }
  const title = t("Timeline", "时间线");
  const orders = (
    <Segments
      label={t("Order", "排序")}
      choices={ORDERS}
      value={order}
      onChange={(value) => address.set({ order: value }, { replace: true })}
    />
  );
  return (
    <Card title={title} actions={orders}>
      <Timeline
        label={title}
        lanes={groups.map((alike) => laneOf(run, alike, length))}
        markAt={(share) => (share === 0 ? "0" : formatSpan(share * length))}
      />
      {steps.some(({ check }) => check) && (
        <p className="quiet small">{t("Checks are grey.", "灰色为质量检查。")}</p>
      )}
    </Card>
  );
}
