import { expect, test } from "vitest";
import { createShop, LATE, PERSON } from "../support/life-cycle.js";
import { NO_CLOCK, startServer } from "../support/server.js";
import { expectAccessible, PHONE, visit } from "./support.js";

const PAGE = "/console/sources/orders?tab=life-cycle";

const button = (scope, name) => scope.getByRole("button", { name, exact: true });

test("an admin sees what has expired and erases a person, which an analyst cannot", async () => {
  const project = await createShop({ "tallyhouse.yaml": NO_CLOCK });
  await project.deliver({}, LATE);
  const server = await startServer(project);
  const page = await visit(server.url, PAGE, { token: (await server.client("admin")).token });
  await expect.poll(() => page.locator("main").innerText()).toContain("archive/orders");
  await expectAccessible(page);

  await button(page, "Erase a person").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Column").selectOption("customer");
  await dialog.getByLabel("Value").fill("nobody");
  await button(dialog, "Find the rows").click();
  await dialog.getByText("No row has this value.").waitFor();
  await dialog.getByLabel("Value").fill(PERSON.where.customer);
  await button(dialog, "Find the rows").click();
  await dialog.getByText("2 rows", { exact: true }).waitFor();
  await expectAccessible(page);
  expect(await project.ledgerOf("orders")).not.toHaveProperty("erased");
  await button(dialog, "Erase for good").click();
  await dialog.getByText("The rows have been erased.").waitFor();
  expect(await project.ledgerOf("orders")).toMatchObject({ erased: 2 });
  await button(dialog, "Close").click();
  await button(page, "Free disk space").click();
  await button(dialog, "Start").click();
  await page.getByText(/and now takes [\d.]+ MB/).waitFor();

  const { token } = await server.client("analyst");
  const phone = await visit(server.url, PAGE, { token, screen: PHONE, locale: "zh-CN" });
  await phone.getByText("归档目录").waitFor();
  expect(await button(phone, "清除个人数据").count()).toBe(0);
  await expectAccessible(phone);
});
