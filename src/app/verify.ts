// Tests the first two guarantees on the real warehouse: the ledger adds up, and every table equals
// a rebuild from `ods`.
import { type AsideTable, buildAside } from "../build/aside.js";
import { compareTables, isEqual } from "../build/compare.js";
import type { Writer } from "../engine/engine.js";
import { countBatches, imbalanceIn } from "../ingest/ledger.js";
import { odsTable, refinedColumns, refinedTable } from "../ingest/tables.js";
import type { Source, Table } from "../project/project.js";
import { tableName } from "../sql/quote.js";
import { known } from "../support/collections.js";
import type { Problem } from "../support/problem.js";
import { counted } from "../support/words.js";
import { type Batch, rowsLeftOf } from "../warehouse/batches.js";
import type { Finding } from "../warehouse/state.js";
import { readStanding, type Staleness, staleTables } from "./staleness.js";
import { withValidProject } from "./valid-project.js";
import { publishedIn, requireRun, type Workspace } from "./workspace.js";

export interface Verification {
  ok: boolean;
  tables: number;
  batches: number;
  differences: Finding[];
}

export function verify(workspace: Workspace): Promise<Verification> {
  return withValidProject(workspace, (engine, project) =>
    engine.write(async (writer) => {
      const published = await publishedIn(writer, project);
      requireRun(published);
      const { context } = published;
      const standing = await readStanding(writer);
      const stale = staleTables(context, standing, new Set(project.tables.keys()));
      const stored = [...project.tables.values()].filter(({ kind }) => kind !== "view");
      const aside = new Map<string, AsideTable>();
      const batches = asPublished(standing.batches);
      const differences: Finding[] = [];
      for (const table of stored) {
        workspace.onProgress?.(`Rebuilding ${table.name}`);
        await buildAside(writer, context, [table], batches, aside, standing.states);
        const columns = standing.states.get(table.name)?.columns;
        const own = columns && { relation: tableName(table.name), columns };
        const found = await differenceIn(
          writer,
          table,
          own,
          known(aside, table.name),
          stale.get(table.name),
        );
        differences.push(...found);
        if (table.kind === "source" && own) {
          const rebuilt = known(aside, refinedTable(table.source.name));
          differences.push(
            ...(await faultsInLedger(
              writer,
              table.source,
              found.length === 0 ? rebuilt : undefined,
            )),
          );
        }
      }
      return {
        ok: differences.length === 0,
        tables: stored.length,
        batches: standing.batches.length,
        differences,
      };
    }),
  );
}

/** Exactly the batches that readers see, with nothing left to decide about them. */
export function asPublished(batches: readonly Batch[]): Batch[] {
  const admitted = batches.filter(({ standing }) => standing === "admitted");
  return admitted.map((batch) => {
    const parts = batch.parts.map((part) => ({ ...part, rows: batch.refined ?? part.rows }));
    return { ...batch, parts, decision: "accepted", replaces: [] };
  });
}

async function differenceIn(
  writer: Writer,
  table: Table,
  published: AsideTable | undefined,
  rebuilt: AsideTable,
  staleness: Staleness | undefined,
): Promise<Finding[]> {
  const place = table.at();
  const remedy = staleness
    ? `It is stale: ${staleness.reason}. See "tallyhouse status".`
    : `Check that its inputs are mapped rightly and that its SQL breaks every tie; then "tallyhouse run --full".`;
  if (!published) {
    return [{ place, cause: `${table.name} has not been built.`, remedy }];
  }
  const comparison = await compareTables(
    writer,
    published,
    rebuilt,
    ["published", "rebuilt"],
    table.key,
  );
  const { left, came, columnsLeft, columnsCame, sample } = comparison;
  const columns = [...columnsLeft, ...columnsCame];
  const inColumns = columns.length > 0 ? ` So do the columns ${columns.join(", ")}.` : "";
  const cause = `${table.name} differs from a rebuild: ${counted(left, "row")} only published, ${came} only rebuilt.${inColumns}`;
  return isEqual(comparison) ? [] : [{ place, cause, remedy, sample }];
}

/** With `rebuilt`, also compares the fate of every received row. */
async function faultsInLedger(
  writer: Writer,
  source: Source,
  rebuilt: AsideTable | undefined,
): Promise<Finding[]> {
  const batches = await countBatches(writer, source);
  const inOds = await writer.query<{ batch: number; total: number }>(
    `select _batch as batch, count(*) as total from ${tableName(odsTable(source.name))} group by _batch`,
  );
  const totals = new Map(inOds.map(({ batch, total }) => [batch, total]));
  const damaged = batches.filter(({ batch }) => (totals.get(batch.id) ?? 0) !== rowsLeftOf(batch));
  const faults: Finding[] = [
    ...batches.flatMap((one) => imbalanceIn(one) ?? []),
    ...damaged.map(
      ({ batch }): Problem => ({
        place: { file: batch.file },
        cause: `Batch ${batch.id} brought ${counted(rowsLeftOf(batch), "row")}${batch.removed ? " that have not expired or been erased" : ""}, but ods holds ${totals.get(batch.id) ?? 0}.`,
        remedy: "It was changed from outside. Restore a backup.",
      }),
    ),
  ];
  if (!rebuilt) {
    return faults;
  }
  const columns = refinedColumns(source).filter(({ name }) =>
    ["_batch", "_part", "_line", "_fate"].includes(name),
  );
  const stored = { relation: tableName(refinedTable(source.name)), columns };
  const fates = await compareTables(
    writer,
    stored,
    { ...rebuilt, columns },
    ["published", "rebuilt"],
    ["_part", "_line"],
  );
  const cause = `A rebuild puts ${counted(fates.came, "row")} of ${source.name} into other columns of the ledger.`;
  const remedy = `Run "tallyhouse run --full".`;
  return isEqual(fates)
    ? faults
    : [...faults, { place: source.at(), cause, remedy, sample: fates.sample }];
}
