// Sends figures to the channels at set times.
import { askMetrics } from "../app/answers.js";
import type { Workspace } from "../app/workspace.js";
import { JOBS } from "../control/jobs.js";
import { figuresOf, requestOf } from "../metrics/notices.js";
import type { Project } from "../project/project.js";
import { type Channel, type Report, receiversOf } from "../project/serving.js";
import { unique } from "../support/collections.js";
import { describeProblem, problemsIn } from "../support/problem.js";
import { wallClock } from "../support/time.js";
import { readRecords } from "../warehouse/records.js";
import { cellOf, headingOf } from "./figures.js";
import { type Draft, post } from "./outbox.js";
import { MINUTE, type Service } from "./service.js";
import { createTicks } from "./ticks.js";

const MOST_ROWS = 1000;
const LONGEST_WAIT_FOR_RUNS = 30 * MINUTE;

export function sendReports(service: Service, signal: AbortSignal): () => Promise<void> {
  const { store, now } = service;
  const dueAmong = createTicks(service, "report");
  const waitingSince = new Map<string, number>();

  /** A report waits for the runs and retries that are due with it, so that it has their figures. */
  async function mustWait({ name }: Report): Promise<boolean> {
    const since = waitingSince.get(name);
    waitingSince.set(name, since ?? now());
    const isActive = `state = 'running' or (state = 'queued' and not_before <= ${(since ?? now()) + LONGEST_WAIT_FOR_RUNS})`;
    const active = await store.read((reader) => readRecords(reader, JOBS, isActive));
    // At first sight, a schedule of the same minute may not have been looked at yet.
    return since === undefined || (active.length > 0 && now() - since < LONGEST_WAIT_FOR_RUNS);
  }

  return async () => {
    const project = service.project();
    for (const { item: report, settle } of await dueAmong(project.reports)) {
      if (await mustWait(report)) {
        continue;
      }
      const receivers = receiversOf(project, report.name);
      const channels = project.channels.filter(({ name }) => receivers.includes(name));
      const workspace = { ...service.workspace(), signal };
      const drafts = await draftReport(workspace, project, report, channels, now());
      await store.write(async (writer) => {
        await post(writer, project, drafts, now());
        await settle(writer);
      });
      waitingSince.delete(report.name);
    }
  };
}

/** A report that cannot be computed says so, in place of not coming. */
async function draftReport(
  workspace: Workspace,
  project: Project,
  report: Report,
  channels: readonly Channel[],
  now: number,
): Promise<Draft[]> {
  if (channels.length === 0) {
    return [];
  }
  const request = requestOf(report, wallClock(new Date(now), project.timezone));
  const days = unique([request.from, request.to].filter(Boolean)).join(" – ");
  const { rows, doubts } = await askMetrics(
    workspace,
    { ...request, usedBy: "exports" },
    async ({ reader, sql, warnings }) => ({
      rows: await reader.query(`${sql}\nlimit ${MOST_ROWS + 1}`),
      doubts: warnings.map(({ cause }) => cause),
    }),
  ).catch((error: unknown) => {
    workspace.signal?.throwIfAborted();
    return { rows: undefined, doubts: problemsIn(error).map(describeProblem) };
  });

  const columns = [...report.by, ...figuresOf(report)];
  const cells = rows
    ?.slice(0, MOST_ROWS)
    .map((row) => columns.map((name) => cellOf(project, name, row[name])));
  const cut =
    rows && rows.length > MOST_ROWS ? [`Only the first ${MOST_ROWS} rows are shown.`] : [];
  const lines = [...(days ? [days] : []), ...doubts, ...cut];
  return channels.map((channel) => {
    const headings = columns.map((name) => headingOf(project, name, channel.language));
    const table = cells && { headings, rows: cells };
    return { channel, kind: "report", name: report.name, title: report.title, lines, table };
  });
}
