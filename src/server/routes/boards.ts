// What the web app needs besides metrics.
import { z } from "zod";
import { askMetrics } from "../../app/answers.js";
import { askingOfList, boardsFor } from "../../app/boards.js";
import { metricCatalog } from "../../app/catalog.js";
import { footingOf } from "../../app/footing.js";
import { reading } from "../../app/workspace.js";
import { fields } from "../../project/schemas/common.js";
import { fingerprint } from "../../support/fingerprint.js";
import { cachedPayload, question, requestOf } from "../questions.js";
import { route, time, whole, words } from "../route.js";
import { paging, rowsSchema, sendRows } from "../rows.js";

const terms = z.record(z.string(), words);

const siteSchema = z.object({
  name: z.string(),
  timezone: z.string(),
  currency: z.string(),
  clock: time.nullable().describe("Of the last publish."),
  edition: z.string().describe("Changes when the metrics or boards on offer may have."),
  limitedBy: z.array(z.string()).describe("The dimensions by which the caller's rows are limited."),
  words: z.object({ names: terms, values: z.record(z.string(), terms), units: terms }),
});

export type Site = z.output<typeof siteSchema>;

export const BOARD_ROUTES = [
  route({
    method: "GET",
    path: "/site",
    summary: "The project's name, zone, clock and words",
    access: "viewer",
    output: siteSchema,
    async handle({ service, queries, caller, signal }) {
      const project = service.project();
      const { name, timezone, currency, words } = project;
      const state = await queries.look(signal, (workspace) =>
        reading(workspace, project, async (published) => ({
          clock: published.run?.clock ?? null,
          edition: fingerprint([project.fingerprint, [...(await footingOf(published)).columns]]),
        })),
      );
      const policies = project.policies.filter((policy) => caller.policies.includes(policy.name));
      const limitedBy = [...Object.keys(caller.where), ...policies.map((one) => one.dimension)];
      return { name, timezone, currency, ...state, limitedBy, words };
    },
  }),

  route({
    method: "GET",
    path: "/boards",
    summary: "The boards, with the tiles that the caller may see",
    access: "viewer",
    output: z.object({ boards: z.array(z.object({ name: z.string(), title: words })) }),
    async handle({ service, queries, caller, signal }) {
      const metrics = await queries.look(signal, (workspace) => metricCatalog(workspace, caller));
      return { boards: boardsFor(service.project(), metrics) };
    },
  }),

  route({
    method: "GET",
    path: "/boards/:name/lists/:tile",
    summary: "The rows of a board's list",
    access: "viewer",
    input: fields({
      name: z.string(),
      tile: whole(1).describe("Its place in the board's file, from 1."),
      from: question.from,
      to: question.to,
      where: question.where,
      order: question.order,
      format: paging.format,
      limit: paging.limit,
    }),
    output: rowsSchema,
    async handle(call) {
      const { name, tile, format, limit } = call.input;
      const request = requestOf({ ...call.input, metrics: [] });
      const asking = {
        ...askingOfList(call.service.project(), name, tile, request),
        viewer: call.caller,
      };
      // The engine sorts only as much as the limit needs.
      const select = (sql: string) => (limit ? `${sql}\nlimit ${limit + 1}` : sql);
      return format === "json"
        ? cachedPayload(await call.queries.answer(asking, { key: ["list", limit], select, limit }))
        : sendRows(call, "list", (workspace, consume) => askMetrics(workspace, asking, consume));
    },
  }),
];
