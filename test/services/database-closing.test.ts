// A run removes its scratch folder once its connections are closed, so no query may outlast them.
import { expect, test } from "vitest";
import { loadSoundProject } from "../../src/app/workspace.js";
import { withDatabases } from "../../src/connections/database.js";
import { until } from "./cluster.js";
import { newDatabase, projectOn, SERVERS } from "./databases.js";

test.each(SERVERS)("%s: a failure stops the queries beside it, and awaits them", async (server) => {
  const db = await newDatabase(server);
  await db.run("create table items (id int primary key)", "insert into items values (1)");
  const limits = { max_connections: 3, rows_per_second: 1 };
  const { connections } = await loadSoundProject(projectOn(db, {}, limits));
  const locker = await db.session();
  const [started, stopped] = [[], []];

  const failing = withDatabases(connections, async (databases) => {
    const database = await databases("db");
    const columns = await database.withLink((link) => link.columnsOf("items"));
    await locker.run(db.isPostgres ? "begin; lock table items" : "lock tables items write");
    const siblings = {
      asking: (link) => link.query("select id from items"),
      reading: (link) => link.records(columns, "items", "true")[Symbol.asyncIterator]().next(),
      pacing: () => database.pace(1_000_000),
      queuing: async () => {},
    };
    for (const [name, work] of Object.entries(siblings)) {
      database
        .withLink((link) => {
          started.push(name);
          return work(link);
        })
        .catch(() => stopped.push(name));
    }
    await until(() => started.length === limits.max_connections);
    throw new Error("The first failure");
  });

  await expect(failing).rejects.toThrow("The first failure");
  expect(stopped.sort()).toEqual(["asking", "pacing", "queuing", "reading"]);
  expect(started).not.toContain("queuing");
});
