// Lets queries at the engine a few at a time and within limits, and remembers the answers of metrics.
import { LRUCache } from "lru-cache";
import type { Viewer } from "../app/access/policies.js";
import { type Asking, askMetrics, type MetricAnswer } from "../app/answers.js";
import { countRead } from "../app/counting.js";
import type { Workspace } from "../app/workspace.js";
import { isRestricted } from "../control/access.js";
import type { Service } from "../schedule/service.js";
import { Refused, Stopped } from "../support/problem.js";
import { untilAborted, withinTime } from "../support/signals.js";
import { createTurns } from "../support/turns.js";
import { spanOf } from "../support/words.js";
import type { Meters } from "./meters.js";
import { answerText, rowsText } from "./rows.js";

/** How many run at a time. Long SQL cannot block the boards, nor downloads either of the two. */
const LANES = { metrics: 4, rows: 2, downloads: 2 };
const MOST_WAITING = 500;
const CACHED_CHARACTERS = 64_000_000;

export class TimedOut extends Stopped {}

const CROWDED = new Stopped({
  cause: "The query waited too long behind others.",
  remedy: "Try again in a moment.",
});

export interface Admission {
  lane: keyof typeof LANES;
  /** Of waiting and working together. */
  seconds: number;
  signal: AbortSignal;
}

export interface Answered {
  text: string;
  /** Whether the engine was spared the query. */
  wasCached: boolean;
}

export type Queries = ReturnType<typeof createQueries>;

export function createQueries(service: Service, meters: Meters, stopping: AbortSignal) {
  const laneOf = (width: number) => ({ inTurn: createTurns(width), load: 0 });
  const lanes = {
    metrics: laneOf(LANES.metrics),
    rows: laneOf(LANES.rows),
    downloads: laneOf(LANES.downloads),
  };
  const cache = new LRUCache<string, string>({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: (text, key) => text.length + key.length,
  });
  const underWay = new Map<string, Promise<Answered>>();

  async function admit<Outcome>(
    { lane: name, seconds, signal: outer }: Admission,
    work: (workspace: Workspace) => Promise<Outcome>,
  ): Promise<Outcome> {
    const lane = lanes[name];
    if (lane.load >= MOST_WAITING) {
      const cause = `${MOST_WAITING} queries are waiting already.`;
      throw new Refused("busy", { cause, remedy: "Try again in a moment." });
    }
    // One that spends most of its time in the queue is not at fault.
    const halfway = performance.now() + seconds * 500;
    let hadItsTime = false;
    const limit = { seconds, reason: () => (hadItsTime ? timedOut(seconds) : CROWDED) };
    async function working(signal: AbortSignal): Promise<Outcome> {
      signal.throwIfAborted();
      hadItsTime = performance.now() < halfway;
      return work({ ...service.workspace(), signal });
    }
    lane.load += 1;
    try {
      return await withinTime(outer, limit, (signal) =>
        untilAborted(signal, () => lane.inTurn(() => working(signal))),
      );
    } finally {
      lane.load -= 1;
    }
  }

  /**
   * An answer is kept twice. Under the question, it is found without the engine until the next run.
   * Under its SQL and the versions of its tables, it outlives runs that change neither.
   */
  async function answer(asking: Asking & { viewer: Viewer }, shape: Shape) {
    const { viewer, ...request } = asking;
    const { name, where, policies } = viewer;
    const limits = isRestricted(viewer) ? [where, policies, policies.length > 0 && name] : [];
    const key = JSON.stringify([await service.stamp(), limits, request, shape.key]);
    const known = cache.get(key);
    const countShared = () =>
      countRead(service.workspace(), service.project(), { metrics: request.metrics });
    if (known !== undefined) {
      countShared();
      meters.countAnswer(true);
      return { text: known, wasCached: true };
    }
    // Those who ask the same at the same time share one query, so no one client's leaving ends it.
    const shared = underWay.get(key);
    const computing = shared ?? compute(key, asking, shape).finally(() => underWay.delete(key));
    underWay.set(key, computing);
    const answered = await computing;
    if (shared) {
      countShared();
    }
    meters.countAnswer(answered.wasCached);
    return answered;
  }

  function compute(key: string, asking: Asking, shape: Shape): Promise<Answered> {
    const { query_time: seconds, rows: most } = service.project().server.limits;
    return admit({ lane: "metrics", seconds, signal: stopping }, (workspace) =>
      askMetrics(workspace, asking, async (given: MetricAnswer) => {
        const basis = JSON.stringify([given.basis, shape.key, most]);
        const kept = cache.get(basis);
        const rows =
          kept ??
          (await rowsText(given.reader, shape.select(given.sql), { most, limit: shape.limit }));
        const text = answerText(rows, given.warnings, given.context.asOf);
        cache.set(basis, rows).set(key, text);
        return { text, wasCached: kept !== undefined };
      }),
    );
  }

  /** For a short look at the warehouse. */
  function look<Outcome>(signal: AbortSignal, work: (workspace: Workspace) => Promise<Outcome>) {
    return admit(
      { lane: "metrics", seconds: service.project().server.limits.query_time, signal },
      work,
    );
  }

  return { admit, look, answer };
}

/** What is made of a metric's query. */
export interface Shape {
  key: unknown;
  select(sql: string): string;
  limit?: number | undefined;
}

function timedOut(seconds: number): TimedOut {
  return new TimedOut({
    cause: `The query was stopped at the time limit of ${spanOf(seconds)}.`,
    remedy: "Ask for less, such as fewer days. The limit is set under server.limits.",
  });
}
