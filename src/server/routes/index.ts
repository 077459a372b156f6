import { z } from "zod";
import { describeApi } from "../openapi.js";
import { Payload, type Route, route } from "../route.js";
import { ACCESS_ROUTES } from "./access.js";
import { ADVICE_ROUTES } from "./advice.js";
import { BOARD_ROUTES } from "./boards.js";
import { DICTIONARY_ROUTES } from "./dictionary.js";
import { LIFE_CYCLE_ROUTES } from "./life-cycle.js";
import { LINEAGE_ROUTES } from "./lineage.js";
import { LIVE_ROUTES } from "./live.js";
import { METRIC_ROUTES } from "./metrics.js";
import { RENAME_ROUTES } from "./rename.js";
import { RUN_ROUTES } from "./runs.js";
import { SOURCE_ROUTES } from "./sources.js";
import { WAREHOUSE_ROUTES } from "./warehouse.js";

export const ROUTES: Route[] = [
  route({
    method: "GET",
    path: "/health",
    summary: "Whether the server answers",
    access: "anyone",
    output: z.object({ status: z.literal("ok") }),
    handle: async () => ({ status: "ok" as const }),
  }),

  route({
    method: "GET",
    path: "/openapi.json",
    summary: "This document",
    access: "signed in",
    output: z.looseObject({}),
    handle: async () => ({ ...describeApi(ROUTES) }),
  }),

  route({
    method: "GET",
    path: "/prometheus",
    summary: "The server's own figures, in Prometheus's text format",
    access: "viewer of all rows",
    mediaType: "text/plain",
    output: z.string(),
    handle: async ({ meters: { registry } }) =>
      new Payload(await registry.metrics(), registry.contentType),
  }),

  ...METRIC_ROUTES,
  ...DICTIONARY_ROUTES,
  ...BOARD_ROUTES,
  ...WAREHOUSE_ROUTES,
  ...LINEAGE_ROUTES,
  ...ADVICE_ROUTES,
  ...SOURCE_ROUTES,
  ...LIFE_CYCLE_ROUTES,
  ...LIVE_ROUTES,
  ...RUN_ROUTES,
  ...RENAME_ROUTES,
  ...ACCESS_ROUTES,
];
