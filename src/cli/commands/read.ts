// Commands that give rows.
import { type Command, Option } from "commander";
import type { Answer } from "../../app/answers.js";
import type { RejectsOptions } from "../../app/ledger.js";
import type { MetricRequest } from "../../metrics/request.js";
import { deliver } from "../deliver.js";
import {
  addFilter,
  commaList,
  declare,
  givingRows,
  type RowOptions,
  wholeNumber,
  workspaceOf,
} from "../options.js";
import { print, tellFindings } from "../terminal.js";

interface MetricOptions extends RowOptions, Omit<MetricRequest, "metrics"> {
  sql?: boolean;
  rows?: boolean;
}

const ledger = () => import("../../app/ledger.js");

export function addReadCommands(program: Command): void {
  const examples = [
    "metric express.signed,express.late_rate --by week,province",
    "metric express.ordered --by month --from 2026-01-01 --compare yoy",
    "metric express.stranded --where province=浙江,江苏 --rows",
  ];
  givingRows(
    declare(program, "metric [names]", "Compute metrics; without names, list them", examples),
  )
    .option("--by <names>", "dimensions, and hour, day, week, month, quarter or year", commaList)
    .option("--from <day>", "the first day")
    .option("--to <day>", "the last day, included")
    .option(
      "--where <filter>",
      "dimension=value, or =a,b for either, or = for none; repeatable",
      addFilter,
    )
    .addOption(
      new Option("--compare <with>", "add the year or the period before").choices(["yoy", "prev"]),
    )
    .option("--same-time", "compare the clock's day only as far as its rows have come")
    .option("--order <columns>", "sort by these; -NAME puts the largest first", commaList)
    .option("--sql", "print the query instead of running it")
    .option("--rows", "list the rows behind the number, with their files and lines")
    .action(async (names: string | undefined, options: MetricOptions) => {
      const { askMetrics, listMetrics } = await import("../../app/answers.js");
      const workspace = workspaceOf(options);
      await (names === undefined
        ? listMetrics(workspace, deliver(options))
        : askMetrics(
            workspace,
            { ...options, metrics: commaList(names) },
            options.sql ? printSql : deliver(options),
          ));
    });

  givingRows(
    declare(program, "query <sql>", "Read the warehouse with SQL", [
      'query "select * from dwd.express_parcel limit 5"',
    ]),
  ).action(async (sql: string, options: RowOptions) =>
    (await import("../../app/query.js")).askQuery(workspaceOf(options), sql, deliver(options)),
  );

  givingRows(
    declare(program, "ledger", "Show where every received row stands", [
      "ledger",
      "ledger --batches",
    ]),
  )
    .option("--batches", "one row per delivery instead of per source")
    .action(async (options: RowOptions & { batches?: boolean }) =>
      (await ledger()).askLedger(workspaceOf(options), options, deliver(options)),
    );

  givingRows(
    declare(program, "rejects [source]", "List rejected rows, with their origin and reason", [
      "rejects express_event --out rejects.xlsx",
      "rejects --batch 12 --limit 20",
    ]),
  )
    .option("--batch <number>", "only those of this batch", wholeNumber)
    .option("--column <name>", "only those rejected for this column")
    .option("--limit <count>", "at most this many", wholeNumber)
    .action(async (source: string | undefined, options: RowOptions & RejectsOptions) =>
      (await ledger()).askRejects(workspaceOf(options), source, deliver(options), options),
    );
}

async function printSql({ sql, warnings }: Answer): Promise<void> {
  await tellFindings("warning", warnings);
  print(sql);
}
