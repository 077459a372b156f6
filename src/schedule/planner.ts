// Puts a schedule's run into the queue when its time has come, or a file has.
import { oweWork, subjectsAmong } from "../app/jobs/duties.js";
import { queuedFor } from "../app/jobs/ending.js";
import { selectWork, sourcesAmong } from "../app/selector.js";
import { untriedFiles } from "../app/status.js";
import { reading } from "../app/workspace.js";
import { addJob, JOBS, type Job } from "../control/jobs.js";
import type { Writer } from "../engine/engine.js";
import { localFilesOf } from "../ingest/feeds/local-files.js";
import type { Schedule } from "../project/serving.js";
import { literal } from "../sql/quote.js";
import { fingerprint } from "../support/fingerprint.js";
import { putRecords, readRecords } from "../warehouse/records.js";
import { MINUTE, type Service } from "./service.js";
import { createTicks } from "./ticks.js";

/** A run that waits already, even as a retry, does for this one too. */
async function enqueue(
  writer: Writer,
  service: Service,
  schedule: Schedule,
  cause: Job["cause"],
  dueAt: number,
): Promise<void> {
  const { name, select, exports } = schedule;
  const notBefore = service.now();
  const waiting = await queuedFor(writer, name);
  await (waiting
    ? putRecords(writer, JOBS, [{ ...waiting, notBefore: Math.min(waiting.notBefore, notBefore) }])
    : addJob(writer, { cause, schedule: name, options: { select, exports }, notBefore }));
  await oweWork(writer, name, subjectsAmong(service.project(), schedule), dueAt);
}

export function planByTime(service: Service): () => Promise<void> {
  const dueAmong = createTicks(service, "schedule");
  return async () => {
    const due = await dueAmong(service.project().schedules);
    // After downtime, what was meant for 02:00 still comes before what was meant for 04:00.
    for (const { item, at, settle } of due.sort((one, other) => one.at - other.at)) {
      await service.store.write(async (writer) => {
        await enqueue(writer, service, item, "schedule", at);
        await settle(writer);
      });
    }
  };
}

/** How a schedule's files looked. */
interface Look {
  listing: string;
  /** The listing that was last acted on, and when. */
  handled: string | undefined;
  handledAt: number;
}

/** Files must look the same twice in a row, so that one run takes a whole delivery. */
export function planByFiles(service: Service): () => Promise<void> {
  const looks = new Map<string, Look>();

  async function lookFor(schedule: Schedule): Promise<void> {
    const project = service.project();
    const sources = sourcesAmong(project, selectWork(project, schedule).tables);
    const feeds = sources.flatMap((source) => source.feeds);
    const files = await Promise.all(feeds.map((feed) => localFilesOf(project.folder, feed)));
    const listing = fingerprint(files.flat().map(({ file, stamp }) => [file, stamp]));
    const last = looks.get(schedule.name) ?? { listing: "", handled: undefined, handledAt: 0 };
    looks.set(schedule.name, { ...last, listing });

    // A file that was still open for writing at the last run may be closed without a change.
    const isChanged = listing !== last.handled;
    const isTime = isChanged ? listing === last.listing : service.now() - last.handledAt >= MINUTE;
    if (!isTime || (await mustWait(schedule, isChanged))) {
      return;
    }
    const waiting = await reading(service.workspace(), project, (published) =>
      untriedFiles(published, sources, { withRefused: isChanged }),
    );
    if (waiting.length > 0) {
      await service.store.write((writer) =>
        enqueue(writer, service, schedule, "files", service.now()),
      );
    }
    looks.set(schedule.name, { listing, handled: listing, handledAt: service.now() });
  }

  /** A run that is under way may take the files yet. One that could not end gets no repeat without news. */
  async function mustWait({ name }: Schedule, isChanged: boolean): Promise<boolean> {
    const own = `schedule = ${literal(name)}`;
    const [last] = await service.store.read((reader) => readRecords(reader, JOBS, own, 1));
    const isUnderWay = last?.endedAt === null && last.notBefore <= service.now();
    return isUnderWay || (!isChanged && last?.counts === null);
  }

  return async () => {
    for (const schedule of service.project().schedules.filter(({ on_files }) => on_files)) {
      await lookFor(schedule);
    }
  };
}
