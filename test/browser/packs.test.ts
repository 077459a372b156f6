// Every board of every pack, on the demo.
import { join } from "node:path";
import { expect, test } from "vitest";
// The simulators are found beside the built code.
import { demo } from "../../dist/src/app/demo.js";
import { openProject } from "../../src/index.js";
import { scratchFolder } from "../support/engine.js";

import { createClock, startServer } from "../support/server.js";
import { expectAccessible, PHONE, settled, visit } from "./support.js";

test("each board shows without a fault on a desk and a phone, and a parcel is one search away", async () => {
  const folder = join(scratchFolder(), "demo");
  const clock = createClock("2026-06-25 17:40");
  await demo({ folder, now: clock.now });
  const server = await startServer({ folder }, clock);
  const { token, get } = await server.client("viewer");
  const { boards } = (await get("/boards")).body;
  expect(boards.length).toBeGreaterThan(20);

  const onDesk = await visit(server.url, "/", { token });
  const dark = { screen: PHONE, locale: "zh-CN", colorScheme: "dark" };
  const onPhone = await visit(server.url, "/", { token, ...dark });
  for (const { name } of boards) {
    for (const page of [onDesk, onPhone]) {
      await page.goto(`${server.url}/boards/${name}`);
      await expectAccessible(page);
      expect(await page.getByRole("alert").allInnerTexts(), name).toEqual([]);
    }
  }

  const [{ waybill_no: waybill, events }] = await openProject(folder).query(
    "select express_no as waybill_no, count(*) as events from dwd.express_trail group by 1 order by 2 desc, 1 limit 1",
  );
  await onDesk.goto(`${server.url}/explore`);
  await onDesk.getByRole("searchbox", { name: "Parcel trail" }).fill(` ${waybill} `);
  await onDesk.keyboard.press("Enter");
  await onDesk.locator(".trail").waitFor();
  await settled(onDesk);
  expect(await onDesk.locator(".trail li").count()).toBe(events);
  await expectAccessible(onDesk);
}, 900_000);
