// Commands that look things up in the project's files.

import { type Command, Option } from "commander";
import { ASSET_KINDS } from "../../catalog/lineage/assets.js";
import type { LineageOptions } from "../../catalog/lineage/lineage.js";
import type { SearchOptions } from "../../catalog/search/search.js";
import type { Literal } from "../../sql/quote.js";
import { counted } from "../../support/words.js";
import { declare, givingRows, type RowOptions, wholeNumber, workspaceOf } from "../options.js";
import { tell, tellFindings } from "../terminal.js";

const useCases = () => import("../../app/lineage.js");

export function addLineageCommands(program: Command): void {
  givingRows(
    declare(
      program,
      "lineage <name>",
      "Show what a table, column or metric comes from and goes into",
      [
        "lineage dwd.express_parcel",
        "lineage ods.express_order.promised_at --direction downstream",
        "lineage express.late_rate --values",
      ],
    ),
  )
    .addOption(new Option("--direction <way>", "only this way").choices(["upstream", "downstream"]))
    .option("--values", "only what gives a value, without joins, filters and the like")
    .option("--steps <count>", "go no further than this", wholeNumber)
    .action(async (name: string, options: RowOptions & LineageOptions) => {
      const { lineage } = await useCases();
      const { related, doubts } = await lineage(workspaceOf(options), name, options);
      await tellFindings("warning", doubts);
      const types = {
        direction: "varchar",
        name: "varchar",
        kind: "varchar",
        used_as: "varchar",
        steps: "bigint",
      };
      const rows = related.map((one) => [
        one.direction,
        one.name,
        one.kind,
        one.uses.join(", "),
        one.steps,
      ]);
      await deliverFound(options, types, rows);
    });

  givingRows(
    declare(program, "search <words...>", "Find tables, columns, SQL, metrics and boards", [
      "search stranded parcels",
      "search 签收 --kind metric",
    ]),
  )
    .addOption(new Option("--kind <kind>", "only things of this kind").choices(ASSET_KINDS))
    .option("--limit <count>", "show this many (default: 30)", wholeNumber)
    .action(async (words: string[], options: RowOptions & SearchOptions) => {
      const { searchProject } = await useCases();
      const { total, found } = await searchProject(workspaceOf(options), words.join(" "), options);
      const types = { name: "varchar", kind: "varchar", found_in: "varchar", text: "varchar" };
      const rows = found.map(({ name, kind, match }) => {
        const place = match.line === undefined ? match.in : `${match.in}, line ${match.line}`;
        return [name, kind, place, match.text];
      });
      await deliverFound(options, types, rows);
      if (total > found.length) {
        tell(`These are the best of ${counted(total, "match", "matches")}. --limit shows more.`);
      }
    });
}

/** By the server's small database, so that it does not wait for a run that has the warehouse. */
async function deliverFound(options: RowOptions, types: Record<string, string>, rows: Literal[][]) {
  const { acting, deliverList } = await import("../records.js");
  await acting(options, (actor) => deliverList(actor, options, types, rows));
}
