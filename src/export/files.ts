// Writes an export's rows as a file, and its expired rows as an archive.
import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Dialect } from "../engine/engine.js";
import { kindByName, saveWhole } from "../output/save.js";
import { dateLiteral, identifier } from "../sql/quote.js";
import { fingerprint } from "../support/fingerprint.js";
import { dayOf } from "../support/time.js";
import type { ExportState } from "../warehouse/exports.js";
import { cellsOf, keyInOrder } from "./content.js";
import { type Job, type Sending, saveState } from "./job.js";

/** Two figures that change with any row, in whatever order the rows come. */
function digestOf({ content }: Job, dialect: Dialect): string {
  const hash = dialect.hash(cellsOf(content.columns));
  return `count(*) as total, cast(sum(cast(${hash} as decimal(38,0))) as varchar) as checksum`;
}

function save({ engine, content: { columns } }: Job, rows: string, path: string): Promise<void> {
  const list = columns.map(({ cell, name }) => `${cell} as ${identifier(name)}`);
  const order = cellsOf(keyInOrder(columns));
  const sorting =
    order.length > 0 ? `order by ${order.map((cell) => `content.${cell}`).join(", ")}` : "";
  const sql = `select ${list.join(", ")} from ${rows} as content ${sorting}`;
  return engine.read((reader) => saveWhole({ reader, sql }, kindByName(path) ?? "csv", path));
}

export async function exportToFile(
  job: Job,
  file: string,
  state: ExportState,
): Promise<Sending | undefined> {
  const { engine, project, clock, content, stamp } = job;
  const target = file.replaceAll("{day}", dayOf(clock));
  const path = resolve(project.folder, target);
  async function sealOf(): Promise<string> {
    const status = await stat(path).catch(() => undefined);
    return fingerprint([path, status?.size, status?.mtimeMs]);
  }
  const isAsLeft = !job.isFull && state.seal === (await sealOf());
  if (isAsLeft && state.stamp === stamp) {
    return undefined;
  }
  const [digest] = await engine.read((reader) =>
    reader.query<{ total: number }>(
      `select ${digestOf(job, reader.dialect)} from ${content.rows} as content`,
    ),
  );
  const identity = fingerprint([content.columns, digest]);
  const isSame = isAsLeft && state.identity === identity;
  if (!isSame) {
    await save(job, content.rows, path);
  }
  await saveState(job, {
    ...state,
    identity,
    stamp,
    seal: await sealOf(),
    confirmed: state.latest,
  });
  return isSame ? undefined : { target, written: digest?.total ?? 0, deleted: 0 };
}

/**
 * Comes before the target loses these rows. A day is written again if a late row changes it. One
 * that the warehouse no longer has in full is left as it is.
 */
export async function archive(job: Job, state: ExportState): Promise<ExportState> {
  const { engine, project, own, content } = job;
  const folder = own.retain?.archive;
  if (folder === undefined || (state.stamp === job.stamp && !job.isFull)) {
    return state;
  }
  const days = await engine.read((reader) =>
    reader.query<{ _day: string }>(`
      select _day, ${digestOf(job, reader.dialect)}
      from ${content.expired} as expired
      group by _day`),
  );
  const archived: ExportState["archived"] = {};
  for (const digest of days.filter(({ _day }) => _day >= (job.expiredBefore ?? ""))) {
    const day = digest._day;
    const path = join(resolve(project.folder, folder), `${day}.parquet`);
    archived[day] = fingerprint([folder, content.columns, digest]);
    // Files may have been moved to colder storage since, so only --full brings them back.
    if (archived[day] !== state.archived[day] || (job.isFull && !existsSync(path))) {
      await save(
        job,
        `(select * from ${content.expired} as expired where _day = ${dateLiteral(day)})`,
        path,
      );
    }
  }
  return saveState(job, { ...state, archived });
}
