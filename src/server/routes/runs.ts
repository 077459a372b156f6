// Runs, schedules and alerts.
import { z } from "zod";
import { cancelJob, listJobs, repeatJob, requestJob, showJob } from "../../app/jobs/history.js";
import { clockFor } from "../../app/run-clock.js";
import { selectWork } from "../../app/selector.js";
import { ALERTS } from "../../control/alerts.js";
import { JOB_CAUSES, JOB_STATES, type Job } from "../../control/jobs.js";
import { fields } from "../../project/schemas/common.js";
import type { Service } from "../../schedule/service.js";
import { nextTick } from "../../schedule/ticks.js";
import { wallClock } from "../../support/time.js";
import { readRecords } from "../../warehouse/records.js";
import { problemSchema, route, time, whole, words } from "../route.js";

const access = "analyst of all rows";

const options = {
  select: z.string().optional().describe("As for tallyhouse run. Default: everything."),
  exports: z.boolean().optional().describe("With false, no export is sent."),
  full: z.boolean().optional(),
  asOf: z.string().optional(),
};

const runSchema = z.object({
  id: z.int(),
  cause: z.enum(JOB_CAUSES),
  schedule: z.string().nullable(),
  by: z.string().nullable(),
  options: z.object(options),
  attempt: z.int(),
  state: z.enum(JOB_STATES),
  cancelledBy: z.string().nullable(),
  notBefore: time,
  startedAt: time.nullable(),
  endedAt: time.nullable(),
  seconds: z.number().nullable().describe("How long it took, or has taken so far."),
  counts: z.record(z.enum(["received", "duplicate", "rejected", "slices"]), z.int()).nullable(),
  steps: z.array(
    z.object({
      kind: z.enum(["table", "export"]),
      name: z.string(),
      count: z.int(),
      seconds: z.number(),
    }),
  ),
  failures: z.array(problemSchema),
});

const lineSchema = z.object({
  at: time,
  second: z.number().describe("Since the run's start."),
  level: z.enum(["info", "warning", "error"]),
  text: z.string(),
});

const scheduleSchema = z.object({
  name: z.string(),
  cron: z.string().optional(),
  onFiles: z.boolean(),
  select: z.string().optional(),
  deadline: z.string().optional(),
  nextAt: time.nullable(),
});

const alertSchema = z.object({
  name: z.string(),
  title: words,
  line: words,
  advice: words,
  since: time,
  told: z.array(z.string()),
});

export type RunEntry = z.output<typeof runSchema>;
export type RunLine = z.output<typeof lineSchema>;
export type ScheduleEntry = z.output<typeof scheduleSchema>;
export type AlertEntry = z.output<typeof alertSchema>;

const numbered = fields({ id: whole(1) });

export function shownTime(service: Service, at: number): string {
  return wallClock(new Date(at), service.project().timezone);
}

function shown(service: Service, { process: _, notBefore, startedAt, endedAt, ...job }: Job) {
  const timeOf = (at: number | null) => (at === null ? null : shownTime(service, at));
  return {
    ...job,
    notBefore: shownTime(service, notBefore),
    startedAt: timeOf(startedAt),
    endedAt: timeOf(endedAt),
    seconds: startedAt === null ? null : ((endedAt ?? service.now()) - startedAt) / 1000,
  };
}

export const RUN_ROUTES = [
  route({
    method: "GET",
    path: "/runs",
    summary: "The runs, newest first",
    access,
    input: fields({
      schedule: z.string().optional(),
      before: whole(1).optional().describe("Only runs with a lower id."),
      limit: whole(1, 1000).default(50),
    }),
    output: z.object({ runs: z.array(runSchema) }),
    handle: async ({ service, input }) => ({
      runs: (await listJobs(service.store, input)).map((job) => shown(service, job)),
    }),
  }),

  route({
    method: "GET",
    path: "/runs/:id",
    summary: "One run, with its log so far",
    access,
    input: numbered,
    output: runSchema.extend({ log: z.array(lineSchema) }),
    async handle({ service, input }) {
      const { job, log } = await showJob(service.store, input.id);
      const lines = log.map(({ at, level, text }) => {
        const second = (at - (job.startedAt ?? at)) / 1000;
        return { at: shownTime(service, at), second, level, text };
      });
      return { ...shown(service, job), log: lines };
    },
  }),

  route({
    method: "POST",
    path: "/runs",
    summary: "Queue a run",
    access: "admin",
    isAudited: true,
    input: fields(options),
    output: runSchema,
    status: 202,
    async handle({ service, input, actor: { store, who, now } }) {
      // Mistakes are told now, not in the run's log.
      selectWork(service.project(), input);
      clockFor(service.project(), input.asOf, undefined);
      return shown(service, await requestJob(store, input, who, now));
    },
  }),

  route({
    method: "POST",
    path: "/runs/:id/cancel",
    summary: "Cancel a run that waits or is under way",
    access: "admin",
    isAudited: true,
    input: numbered,
    output: runSchema,
    status: 202,
    handle: async ({ service, input, actor: { store, who, now } }) =>
      shown(service, await cancelJob(store, input.id, who, now)),
  }),

  route({
    method: "POST",
    path: "/runs/:id/repeat",
    summary: "Queue a run with the same options",
    access: "admin",
    isAudited: true,
    input: numbered,
    output: runSchema,
    status: 202,
    handle: async ({ service, input, actor: { store, who, now } }) =>
      shown(service, await repeatJob(store, input.id, who, now)),
  }),

  route({
    method: "GET",
    path: "/schedules",
    summary: "The schedules, and when each is next due",
    access,
    output: z.object({
      schedules: z.array(scheduleSchema),
    }),
    async handle({ service }) {
      const { schedules, timezone } = service.project();
      const listed = schedules.map(({ name, cron, on_files: onFiles, select, deadline }) => {
        const next = cron ? nextTick(cron, timezone, service.now()) : Infinity;
        return {
          name,
          cron,
          onFiles,
          select,
          deadline,
          nextAt: next < Infinity ? shownTime(service, next) : null,
        };
      });
      return { schedules: listed };
    },
  }),

  route({
    method: "GET",
    path: "/alerts",
    summary: "The alerts that fire at present",
    access,
    output: z.object({
      alerts: z.array(alertSchema),
    }),
    async handle({ service }) {
      const firing = await service.store.read((reader) => readRecords(reader, ALERTS));
      const alerts = firing
        .sort((one, other) => other.since - one.since)
        .map(({ id: _id, key: _key, since, ...alert }) => ({
          ...alert,
          since: shownTime(service, since),
        }));
      return { alerts };
    },
  }),
];
