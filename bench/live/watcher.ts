import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { type Server, type Sizes, sizesOf } from "../serving.js";
import { FIRST_LIVE_DAY, PROBE_SITE } from "./company.js";

const QUESTION = `metrics=hub.inbound&by=site&from=${FIRST_LIVE_DAY}`;

/** What was seen when a probe first counted. */
export interface Sighting extends Sizes {
  at: number;
}

/** Ends once it has seen as many probes as `probes` gives, which is unknown while they are sent. */
export async function watchProbes(
  { url, pid }: Server,
  { folder, token }: { folder: string; token: string },
  probes: Promise<number>,
): Promise<Sighting[]> {
  const headers = { authorization: `Bearer ${token}` };
  const sightings: Sighting[] = [];
  let total = Infinity;
  void probes.then((count) => {
    total = count;
  });
  const { body } = await fetch(`${url}/api/v1/events`, { headers });
  const events = Readable.from(body ?? []);
  for await (const line of createInterface(events)) {
    if (line === "event: publish") {
      const response = await fetch(`${url}/api/v1/metrics/query?${QUESTION}`, { headers });
      const { rows } = (await response.json()) as { rows: Record<string, unknown>[] };
      const seen = Number(rows.find(({ site }) => site === PROBE_SITE)?.["hub.inbound"] ?? 0);
      const sighting = { at: performance.now(), ...sizesOf(pid, folder) };
      sightings.push(...Array(Math.max(0, seen - sightings.length)).fill(sighting));
    }
    if (sightings.length >= total) {
      events.destroy();
      return sightings;
    }
  }
  throw new Error("The server has stopped telling of its publishes.");
}
