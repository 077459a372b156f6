import { join } from "node:path";
import { expect, test } from "vitest";
import { openProject } from "../../src/index.js";
import { scratchFolder } from "../support/engine.js";
import { tallyhouse } from "../support/project.js";
import { createClock } from "../support/server.js";

test("the demo gets no advice, until a pack has gone unread for a quarter", async () => {
  const folder = scratchFolder();
  expect(await tallyhouse(folder, ["demo", "shown", "--no-serve"])).toMatchObject({ status: 0 });
  const clock = createClock(new Date().toISOString());
  const demo = openProject(join(folder, "shown"), { now: clock.now });
  expect((await demo.advise()).advice).toEqual([]);

  clock.pass(90 * 86_400);
  const metrics = (await demo.usage()).filter(({ kind }) => kind === "metric");
  for (const pack of ["apparel", "express", "hub"]) {
    const { name } = metrics.find((metric) => metric.name.startsWith(`${pack}.`));
    await demo.metrics({ metrics: [name] });
  }
  expect((await demo.advise()).advice).toMatchObject([{ kind: "unused", subject: "vending" }]);
});
