import { z } from "zod";
import type { Route } from "../../../src/server/route.js";
import { ROUTES } from "../../../src/server/routes/index.js";
import { plain } from "../markdown.js";
import { fieldsOf } from "./fields.js";
import type { Section } from "./surface.js";

/** `fields` says which to list: those of the request, or of the answer too. */
export function routeSections(fields: "asked" | "all"): Section[] {
  return ROUTES.map((route) => sectionOf(route, fields === "all"));
}

function sectionOf(route: Route, hasAnswer: boolean): Section {
  const { method, path, access, status = 200, summary, input = z.object({}), output } = route;
  const fields = (schema: z.ZodType, prefix: string) =>
    fieldsOf(z.toJSONSchema(schema, { io: "input" }), prefix);
  return {
    name: `${method} ${path}`,
    shape: `for ${access}, answers ${status}`,
    meaning: `${plain(summary)}.`,
    entries: [...fields(input, ""), ...(hasAnswer ? fields(output, "answer: ") : [])],
  };
}
