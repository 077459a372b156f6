// Takes what is new in the tables of other systems. A feed that fails does not stop the others.

import { mkdir, rm } from "node:fs/promises";
import { withDatabases } from "../../connections/database.js";
import { isWithinHours, outsideHours } from "../../connections/limits.js";
import { type Engine, EngineError } from "../../engine/engine.js";
import {
  type Feed,
  isTableFeed,
  labelOf,
  type Project,
  type Source,
} from "../../project/project.js";
import { known } from "../../support/collections.js";
import { failure, messageOf, type Problem, TallyhouseError } from "../../support/problem.js";
import { counted, sentence } from "../../support/words.js";
import type { Batch } from "../../warehouse/batches.js";
import { ofFeed } from "../feeds/feed-of.js";
import { hasLostFeed } from "../landing/arrivals.js";
import { type Landed, type LandOptions, refuse } from "../landing/land.js";
import { noticesFor } from "../landing/notices.js";
import { catalogShard } from "./catalog-shard.js";
import { type Access, connectionsOf, databaseShards } from "./database-shards.js";
import { landByCursor } from "./land-by-cursor.js";
import { landSnapshot } from "./land-snapshot.js";
import { batchesThatCame, type Planning } from "./plan.js";

export interface TableLanding extends Planning {
  engine: Engine;
  run: number;
  onLanded(batch: Batch): void;
}

export async function landTables(
  engine: Engine,
  project: Project,
  sources: readonly Source[],
  options: LandOptions & { hashKey: string; earlier: readonly Batch[] },
  landed: Landed,
): Promise<void> {
  const { timezone } = project;
  const { scratch, reload } = options;
  const batches = [...options.earlier, ...landed.batches];

  async function landSource(source: Source, access: Access): Promise<void> {
    for (const feed of source.feeds.filter(isTableFeed)) {
      options.onStart(labelOf(feed));
      let rows = 0;
      function onLanded(batch: Batch): void {
        rows += batch.received;
        options.onStart(`${labelOf(feed)} (${counted(rows, "row")} so far)`);
        landed.warnings.push(...noticesFor(source, feed, batch, ofFeed(source, feed, batches)));
        landed.batches.push(batch);
        batches.push(batch);
      }
      const range = reload?.source === source.name ? reload : undefined;
      const landing = { ...options, engine, source, feed, timezone, batches, onLanded };
      try {
        const isDone =
          isOpen(project, feed) && (await landFeed({ ...landing, reload: range }, access));
        landed.warnings.push(...(isDone ? [] : [outsideHours(labelOf(feed), feed.at())]));
      } catch (error) {
        refuse(landed, source, problemsOf(error, feed));
      }
    }
  }

  await mkdir(scratch, { recursive: true, mode: 0o700 });
  try {
    await withDatabases(project.connections, async (databases) => {
      for (const source of sources.filter((one) => !hasLostFeed(one, batches))) {
        await landSource(source, { databases, timezone, scratch });
      }
    });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

function isOpen({ connections, timezone }: Project, feed: Feed): boolean {
  return connectionsOf(feed).every((name) => isWithinHours(known(connections, name), timezone));
}

async function landFeed(landing: TableLanding, access: Access): Promise<boolean> {
  const { engine, source, feed } = landing;
  if (source.history && batchesThatCame(landing, feed.cursor ? "whole" : "by cursor").length > 0) {
    throw failure({
      place: feed.at("cursor"),
      cause: `Changing between snapshots and a cursor would lose the history of ${source.name}.`,
      remedy: "Read it as before, and give the new way a source of its own.",
    });
  }
  const shards =
    feed.catalog === undefined
      ? await databaseShards(feed, access)
      : [await catalogShard(engine, feed)];
  if (feed.cursor !== undefined) {
    return landByCursor(landing, shards);
  }
  await landSnapshot(landing, shards);
  return true;
}

function problemsOf(error: unknown, feed: Feed): Problem[] {
  if (error instanceof TallyhouseError && error.kind === "failure") {
    return error.problems;
  }
  // The system behind a catalog may be down. If the engine itself is, the next step says so.
  const isEngineTrouble =
    error instanceof EngineError && error.fault !== "statement" && feed.catalog === undefined;
  if (isEngineTrouble || (error instanceof TallyhouseError && feed.catalog === undefined)) {
    throw error;
  }
  return [
    {
      place: feed.at(),
      cause: `${labelOf(feed)} cannot be read: ${sentence(messageOf(error))}`,
      remedy: "Correct the feed or its connection, or run again once the table can be reached.",
    },
  ];
}
