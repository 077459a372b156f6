// What is wrong now, worst first, each with the way to where it is mended.
import { CircleCheck } from "lucide-react";
import { Link } from "wouter";
import type { RunEntry } from "../../src/server/routes/runs.js";
import type { StatusAnswer } from "../../src/server/routes/warehouse.js";
import { groupBy, unique } from "../../src/support/collections.js";
import { Empty, Loaded } from "../design/states.js";
import { Card } from "../design/surfaces.js";
import { t } from "../language/language.js";
import { consoleAddress, runAddress, sourceAddress, tableAddress } from "./addresses.js";
import { Finding } from "./Finding.js";
import { useStatus } from "./queries.js";
import { sourceOfHold } from "./tables/table-states.js";

type Item = StatusAnswer["items"][number];

const MOST_SUBJECTS = 4;

function Subject({ item }: { item: Item }) {
  const { subject, state } = item;
  const held = sourceOfHold(item);
  if (held) {
    return <Link href={sourceAddress(held)}>{held}</Link>;
  }
  if (state === "mistake" || subject === "inbox") {
    return <span>{subject}</span>;
  }
  if (subject.startsWith("export ")) {
    return <Link href={consoleAddress("/exports")}>{subject}</Link>;
  }
  const href = subject.startsWith("ods.") ? sourceAddress(subject.slice(4)) : tableAddress(subject);
  return <Link href={href}>{subject}</Link>;
}

function Subjects({ items }: { items: readonly Item[] }) {
  const others = items.length - MOST_SUBJECTS;
  return (
    <span className="row">
      {items.slice(0, MOST_SUBJECTS).map((item) => (
        <Subject key={item.subject} item={item} />
      ))}
      {others > 0 && (
        <span className="quiet">{t(`and ${others} more`, `及另外 ${others} 项`)}</span>
      )}
    </span>
  );
}

/** Many tables are usually stale for one reason, so those with the same cause stand together. */
export function StatusFindings({ items }: { items: readonly Item[] }) {
  return groupBy(items, ({ state, place, cause }) => [state, place, cause]).map((alike) => {
    const [first] = alike;
    return (
      <Finding
        key={`${first.subject} ${first.cause}`}
        state={first.state}
        title={<Subjects items={alike} />}
        problem={first}
      />
    );
  });
}

function isCheckWarning({ state, cause }: Item): boolean {
  return state === "warning" && cause.includes(" fails the check ");
}

/** They hold nothing back and often stand for long, so they get one entry among them. */
function CheckWarnings({ items }: { items: readonly Item[] }) {
  const { length } = items;
  if (length <= 1) {
    return <StatusFindings items={items} />;
  }
  const title = t(`${length} checks warn`, `${length} 项质量检查发出警告`);
  const tables = unique(items.map(({ subject }) => subject)).join(", ");
  return (
    <Finding
      state="warning"
      title={<Link href={consoleAddress("/checks")}>{title}</Link>}
      problem={{ cause: tables, remedy: "" }}
    />
  );
}

/** `run` is the latest. One that did not get to its end has left nothing in the status. */
export function Attention({ run }: { run: RunEntry | undefined }) {
  const status = useStatus();
  const isBroken = run && !run.counts && run.failures.length > 0 && run.state !== "cancelled";
  function list({ items }: StatusAnswer) {
    if (items.length === 0 && !isBroken) {
      return (
        <Empty icon={CircleCheck}>
          {t("Everything is published and up to date.", "全部数据均已发布，且为最新。")}
        </Empty>
      );
    }
    return (
      <ul className="findings">
        {isBroken && (
          <Finding
            state={run.state}
            title={<Link href={runAddress(run.id)}>{t(`Run ${run.id}`, `运行 ${run.id}`)}</Link>}
            problem={run.failures[0]}
          />
        )}
        <StatusFindings items={items.filter((item) => !isCheckWarning(item))} />
        <CheckWarnings items={items.filter(isCheckWarning)} />
      </ul>
    );
  }
  return (
    <Card title={t("Needs attention", "待处理")}>
      <Loaded query={status}>{list}</Loaded>
    </Card>
  );
}
