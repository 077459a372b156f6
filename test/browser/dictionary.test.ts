// An administrator reviews a metric, and renames the table beneath it.
import { expect, test } from "vitest";
import { edited, GOVERNED_SHOP } from "../support/governed-shop.js";
import { createProject } from "../support/project.js";
import { startServer } from "../support/server.js";
import { expectAccessible, PHONE, visit } from "./support.js";

test("an approval outlasts a rename, and a manager sees it lapse with an edit", async () => {
  const project = createProject(GOVERNED_SHOP);
  await project.deliver();
  const server = await startServer(project);
  const admin = await server.client("admin", { name: "boss" });
  const page = await visit(server.url, "/dictionary", { token: admin.token });
  const press = (name) => page.getByRole("button", { name, exact: true }).last().click();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Sales", exact: true }).click();
  await press("Approve");
  await page.getByLabel("Note").fill("Agreed with finance");
  await press("Approve");
  await page.getByText("Agreed with finance").waitFor();
  await expectAccessible(page);

  await page.getByRole("link", { name: "dws.days" }).click();
  await press("Rename");
  await page.getByLabel("New name").fill("ads.daily");
  await press("Show the changes");
  await page.getByText("exports/days.yaml").waitFor();
  await expectAccessible(page);
  await press("Rename");
  await page.getByRole("heading", { name: "ads.daily", level: 1 }).waitFor();
  expect((await project.dictionary(["shop.sales"]))[0].status).toBe("approved");

  project.write(edited("maps/pay.csv", "2,card", "2,cash"));
  await server.step();
  const { token } = await server.client("viewer");
  const phone = await visit(server.url, "/dictionary?lang=zh&only=lapsed", {
    token,
    screen: PHONE,
  });
  await expectAccessible(phone);
  await phone.getByRole("link", { name: "销售额" }).click();
  expect(await phone.getByRole("alert").innerText()).toBe("审核已失效。审核后有变更：码表 pay。");
  expect(await phone.getByRole("button", { name: "审核通过" }).count()).toBe(0);
  await expectAccessible(phone);
});
