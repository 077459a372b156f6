// Tells clients of each publish, as server-sent events.
import { PassThrough, type Readable } from "node:stream";
import { footingOf } from "../app/footing.js";
import { reading } from "../app/workspace.js";
import { basesOf, tablesOf } from "../metrics/request.js";
import type { Service } from "../schedule/service.js";
import { Refused } from "../support/problem.js";

const MOST_LISTENERS = 2000;
/** Proxies close a connection that says nothing for a minute. */
const HEARTBEAT_MILLISECONDS = 15_000;
/** Asking a cluster whether it has published takes a statement. */
const CLUSTER_PAUSE_MILLISECONDS = 5000;

interface Seen {
  stamp: string;
  clock: string | null;
  /** By metric. */
  versions: Map<string, string>;
}

interface Listener {
  events: PassThrough;
  /** Throws once its token is no longer good. */
  recheck(): Promise<unknown>;
  seen: Seen | undefined;
}

export type Listeners = ReturnType<typeof createListeners>;

export function createListeners(service: Service, stopping: AbortSignal) {
  const listeners = new Set<Listener>();
  let latest: Seen | undefined;
  let [lookedAt, beatAt] = [0, service.now()];
  stopping.addEventListener("abort", () => {
    for (const listener of listeners) {
      dismiss(listener);
    }
  });

  function dismiss(listener: Listener): void {
    listeners.delete(listener);
    listener.events.end();
  }

  async function look(): Promise<Seen> {
    const stamp = await service.stamp();
    const project = service.project();
    if (stamp !== latest?.stamp) {
      latest = await reading(service.workspace(), project, async (published) => {
        const { versionOf } = await footingOf(published);
        const policyTables = project.policies.map(({ table }) => table);
        const versions = [...project.metrics.values()].map((metric) => {
          const tables = [...basesOf(project, metric).flatMap(tablesOf), ...policyTables];
          // An edit can change what a metric means, and no table.
          return [metric.name, `${project.fingerprint} ${versionOf(tables)}`] as const;
        });
        return { stamp, clock: published.run?.clock ?? null, versions: new Map(versions) };
      });
    }
    return latest;
  }

  /** A client that reads slowly hears of several publishes at once. */
  function tell(listener: Listener, now: Seen): void {
    const { events, seen } = listener;
    if (seen?.stamp !== now.stamp && !events.writableNeedDrain) {
      const isNew = (name: string) =>
        seen?.clock !== now.clock || seen.versions.get(name) !== now.versions.get(name);
      const data = { clock: now.clock, metrics: [...now.versions.keys()].filter(isNew) };
      events.write(`event: publish\ndata: ${JSON.stringify(data)}\n\n`);
      listener.seen = now;
    }
  }

  async function add(recheck: Listener["recheck"]): Promise<Readable> {
    const now = await look();
    stopping.throwIfAborted();
    if (listeners.size >= MOST_LISTENERS) {
      const cause = `${MOST_LISTENERS} clients are listening already.`;
      throw new Refused("busy", { cause, remedy: "Try again later." });
    }
    const listener = { events: new PassThrough(), recheck, seen: undefined };
    listeners.add(listener);
    listener.events.once("close", () => listeners.delete(listener));
    tell(listener, now);
    return listener.events;
  }

  async function beat(listener: Listener): Promise<void> {
    await listener.recheck().catch(() => dismiss(listener));
    if (listeners.has(listener) && !listener.events.writableNeedDrain) {
      listener.events.write(":\n\n");
    }
  }

  async function step(): Promise<void> {
    if (Math.abs(service.now() - beatAt) >= HEARTBEAT_MILLISECONDS) {
      beatAt = service.now();
      await Promise.all([...listeners].map(beat));
    }
    const pause = service.workspace().isHeld ? 0 : CLUSTER_PAUSE_MILLISECONDS;
    if (listeners.size > 0 && performance.now() - lookedAt >= pause) {
      lookedAt = performance.now();
      const now = await look();
      for (const listener of listeners) {
        tell(listener, now);
      }
    }
  }

  return { add, step };
}
