import { expect, test } from "vitest";
import { createProject } from "../support/project.js";
import { NO_CLOCK, startServer } from "../support/server.js";
import { ordersFile, ordersSource } from "../support/trade.js";
import { expectAccessible, PHONE, visit } from "./support.js";

test("the checks page draws a forecast, and says why its light is red", async () => {
  const project = createProject({
    "tallyhouse.yaml": NO_CLOCK,
    "promotions.csv": "first_day,last_day,name\n2026-11-11,,双11",
    "sources/orders.yaml": ordersSource("by: day"),
    "inbox/orders/1.csv": ordersFile("2026-09-01", "2026-11-17", {
      "2026-11-11": 3,
      "2026-11-17": 0.5,
    }),
  });
  await project.run({ asOf: "2026-11-18" });
  const server = await startServer(project);
  const { token } = await server.client("analyst");

  const page = await visit(server.url, "/console/checks", { token });
  const card = page.locator(".card", { hasText: "usual" });
  expect(await card.innerText()).toMatch(/Red\s+On Tue.*17 Nov, count\(\*\) is 5\d/);
  await card.getByRole("img", { name: "count(*) by day" }).focus();
  for (const key of ["End", ...Array(6).fill("ArrowLeft")]) {
    await page.keyboard.press(key);
  }
  expect(await card.locator(".tip").innerText()).toMatch(/11 Nov \(双11\) · Amber.*≥ \d+/s);
  await expectAccessible(page);

  const options = { token, screen: PHONE, locale: "zh-CN" };
  const phone = await visit(server.url, "/console/checks", options);
  expect(await phone.locator(".card").first().innerText()).toMatch(/红灯.*预测范围.*请修正数据/s);
  await expectAccessible(phone);
});
