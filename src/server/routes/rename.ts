import { z } from "zod";
import { rename } from "../../app/rename/rename.js";
import { fields } from "../../project/schemas/common.js";
import { problemSchema, route } from "../route.js";

export const RENAME_ROUTES = [
  route({
    method: "POST",
    path: "/tables/:name/rename",
    summary: "Rename a model in the project's files and in the warehouse",
    access: "admin",
    isAudited: true,
    input: fields({
      name: z.string(),
      to: z.string().describe("Such as dws.store_sales."),
      dryRun: z.boolean().optional().describe("Only tells what would be done."),
    }),
    output: z.object({
      from: z.string(),
      to: z.string(),
      files: z.array(
        z.object({ path: z.string(), change: z.enum(["added", "removed", "edited"]) }),
      ),
      isMoved: z.boolean().describe("The warehouse had the table under its old name."),
      warnings: z.array(problemSchema),
    }),
    async handle({ service, input: { name, to, dryRun } }) {
      const report = await rename(service.workspace(), name, to, { dryRun });
      await service.refresh();
      return report;
    },
  }),
];
