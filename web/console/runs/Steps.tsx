// A run does one thing after another, and logs the start of each. So its log is its timeline.
import type { RunEntry, RunLine } from "../../../src/server/routes/runs.js";
import { groupBy } from "../../../src/support/collections.js";
import { useAddress } from "../../api/address.js";
import { Segments } from "../../design/controls.js";
import { Card, type Tone } from "../../design/surfaces.js";
import { type Lane, Timeline } from "../../design/Timeline.js";
import { t } from "../../language/language.js";
import { formatSpan } from "../../language/times.js";
import { chosenAmong, tableAddress } from "../addresses.js";
import { lookOf } from "../State.js";
import { worded } from "../wording.js";

/** A first load names thousands of files. */
const MOST_FILE_LANES = 12;

const ORDERS = [
  { value: "time", label: t("In order", "按顺序") },
  { value: "slowest", label: t("Slowest first", "按耗时") },
] as const;

interface Step {
  text: string;
  from: number;
  to: number;
  /** It was under way when the log was read, or when the run broke off. */
  isUnfinished: boolean;
}

function stepsOf(run: RunEntry, log: readonly RunLine[]): Step[] {
  const starts = log.filter(({ level }) => level === "info");
  const files = starts.filter(({ text }) => text.startsWith("Reading ")).length;
  const allFiles = t(`Reading ${files} files`, `读取 ${files} 个文件`);
  return starts.map(({ text, second }, at) => {
    const next = starts[at + 1];
    return {
      text: files > MOST_FILE_LANES && text.startsWith("Reading ") ? allFiles : text,
      from: second,
      to: Math.max(second, next?.second ?? run.seconds ?? 0),
      isUnfinished: next === undefined && run.counts === null,
    };
  });
}

function secondsIn(steps: readonly Step[]): number {
  return steps.reduce((total, { from, to }) => total + to - from, 0);
}

function laneOf(run: RunEntry, steps: readonly [Step, ...Step[]], length: number): Lane {
  const [{ text }] = steps;
  const table = /^Building (\S+)$/.exec(text)?.[1];
  const isBlamed = run.failures.some(({ cause }) => table && cause.startsWith(`${table} `));
  function toneOf({ isUnfinished }: Step): Tone {
    if (isUnfinished) {
      return lookOf(run.state).tone;
    }
    return isBlamed ? "bad" : "good";
  }
  const note = formatSpan(secondsIn(steps));
  return {
    name: table ?? worded(text),
    href: table && tableAddress(table),
    note,
    spans: steps.map((step) => ({
      from: step.from / length,
      to: step.to / length,
      tone: toneOf(step),
      title: note,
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
  const groups = groupBy(steps, ({ text }) => text);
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
    </Card>
  );
}
