import { useContext, useEffect, useState } from "react";
import { secondsBetween, wallClock } from "../../src/support/time.js";
import { useApi } from "../api/hooks.js";
import { ConnectionContext } from "../api/live.js";
import { useSite } from "../api/site.js";
import { Panel } from "../design/Panel.js";
import { Badge } from "../design/surfaces.js";
import { Table } from "../design/Table.js";
import { t } from "../language/language.js";
import { formatAge, formatTime } from "../language/times.js";

interface Source {
  name: string;
  fedAt: string | null;
  isMain: boolean;
}

const LIVE_SECONDS = 300;
/** A nightly load that is two hours late. */
const STALE_SECONDS = 26 * 3600;

/** The time in the project's zone. */
export function useNow(everyMilliseconds: number): string {
  const { timezone } = useSite();
  const [, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), everyMilliseconds);
    return () => clearInterval(timer);
  }, [everyMilliseconds]);
  return wallClock(new Date(), timezone);
}

/** When the main source last had rows, and on a click each other one. */
export function Freshness({ metrics }: { metrics: readonly string[] }) {
  const connection = useContext(ConnectionContext);
  const now = useNow(20_000);
  const [isOpen, setOpen] = useState(false);
  const { data } = useApi<{ sources: Source[] }>("/metrics/freshness", { metrics: metrics.join() });
  const sources = data?.sources.toSorted((one, other) =>
    (other.fedAt ?? "").localeCompare(one.fedAt ?? ""),
  );
  const latest = sources?.find(({ isMain }) => isMain)?.fedAt;
  if (!sources || !latest) {
    return null;
  }
  const age = secondsBetween(latest, now);
  const isLive = connection === "live" && age < LIVE_SECONDS;
  const restingTone = connection === "lost" || age > STALE_SECONDS ? "warning" : "neutral";
  const whenFed = ({ fedAt }: Source) =>
    fedAt ? `${formatTime(fedAt)} · ${formatAge(secondsBetween(fedAt, now))}` : t("never", "从未");
  const title = t("When rows last came", "各数据源最近更新时间");
  return (
    <>
      <button type="button" className="freshness" title={title} onClick={() => setOpen(true)}>
        <Badge tone={isLive ? "good" : restingTone}>
          <span className="dot" />
          {t(`Updated ${formatAge(age)}`, `${formatAge(age)}更新`)}
        </Badge>
      </button>
      {isOpen && (
        <Panel title={title} onClose={() => setOpen(false)}>
          <Table
            label={title}
            items={sources}
            columns={[
              { title: t("Source", "数据源"), cell: ({ name }) => name, look: "mono" },
              { title: t("Last rows", "最近更新"), cell: whenFed },
            ]}
          />
        </Panel>
      )}
    </>
  );
}
