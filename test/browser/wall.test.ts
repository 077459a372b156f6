import { expect, onTestFinished, test } from "vitest";
import { serve } from "../../src/server/serve.js";
import { addSeconds, wallClock } from "../../src/support/time.js";
import { createProject } from "../support/project.js";
import { NO_CLOCK, startServer } from "../support/server.js";
import { expectAccessible, PHONE, visit } from "./support.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const SCREEN = { viewport: { width: 1920, height: 1080 } };

/** A zone in which it is about noon, so that no day ends during a test. */
const HOURS_WEST = new Date().getUTCHours() - 12;
const ZONE = `Etc/GMT${HOURS_WEST < 0 ? "" : "+"}${HOURS_WEST}`;
const NOW = wallClock(new Date(), ZONE);
const at = (minutes) => addSeconds(NOW, minutes * 60);

const csv = (header, rows) => `${header}\n${rows.join("\n")}\n`;
const scans = (...rows) =>
  csv("waybill_no,site_id,kind,scanned_at,worker_id,belt_id,voucher_no", rows);
const departures = (...rows) =>
  csv(
    "voucher_no,site_id,dock_id,vehicle_id,next_site_id,status,planned_at,departed_at,planned_parcels,updated_at",
    rows,
  );

/** H1 has a dock in each state, and H2 has more docks than one page holds. */
const FILES = {
  "tallyhouse.yaml": `timezone: ${ZONE}\npacks: [hub]\n${NO_CLOCK}`,
  "inbox/site/a.csv": csv("site_id,name,kind", [
    "H1,North,hub",
    "H2,South,hub",
    `O1,${MARKUP},outlet`,
  ]),
  "inbox/hub_departure/a.csv": departures(
    `V1,H1,H1-D1,T1,H2,loading,${at(40)},,4,${at(-20)}`,
    `V2,H1,H1-D2,T2,O1,waiting,${at(80)},,9,${at(-20)}`,
    `V3,H1,H1-D3,T3,H2,waiting,${at(-30)},,,${at(-90)}`,
    `V4,H1,H1-D10,T4,H2,departed,${at(-200)},${at(-195)},5,${at(-195)}`,
    ...Array.from({ length: 60 }, (_, n) => `S${n},H2,${n + 1},T,H1,waiting,${at(60)},,5,${NOW}`),
  ),
  "inbox/hub_scan/a.csv": scans(
    ...["A", "B", "C"].map((parcel) => `${parcel},H1,arrive,${at(-100)},wang,,`),
    `OLD,H1,arrive,${at(-20 * 60)},wang,,`,
    `LOST,H1,arrive,${at(-80 * 60)},wang,,`,
    `A,H1,sort,${at(-10)},,H1-B1,`,
    `B,H1,sort,${at(-9)},,H1-B1,`,
    `C,H1,sort,${at(-60)},,H1-B2,`,
    `A,H1,depart,${at(-5)},li,,V1`,
    `Z,H2,arrive,${at(-5)},zhao,,`,
  ),
};

async function servedHubs() {
  const project = createProject(FILES);
  await project.deliver();
  const server = await startServer(project);
  server.startChores();
  return { project, server };
}

const sign = (page, dock) => page.locator(`[data-dock="${dock}"]`);
const cartons = (page, dock) => page.locator(`[data-truck="${dock}"] .carton`).count();
const status = (page) => () => page.locator(".wall-status").innerText();

/** Each element's value of `attribute`, with its figure. */
async function figuresBy(page, attribute) {
  const pairs = await page.locator(`[${attribute}]`).evaluateAll((elements, name) => {
    return elements.map((one) => [one.getAttribute(name), Number(one.querySelector("data").value)]);
  }, attribute);
  return Object.fromEntries(pairs);
}

function movingParcels(page) {
  return page.locator(".parcel").evaluateAll((parcels) => {
    const animations = parcels.flatMap((parcel) => parcel.getAnimations());
    return animations.filter(({ playState }) => playState === "running").length;
  });
}

test("the wall shows the command's figures, follows scans, and outlasts its server", async () => {
  const { project, server } = await servedHubs();
  const { token } = await server.client("viewer");
  const loader = await server.client("loader");
  const expected = /ERR_(CONNECTION|INCOMPLETE|EMPTY)|status of 503/;
  const page = await visit(server.url, "/boards/hub_wall", { token, screen: SCREEN, expected });
  await page.evaluate(() => Object.assign(window, { isFirstLoad: true }));
  await expect.poll(status(page)).toBe("Live");
  await expectAccessible(page);
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(1080);

  async function printed(metrics, ...options) {
    const asked = ["metric", metrics, "--where", "site=H1", ...options, "--format", "json"];
    return JSON.parse((await project.command(...asked)).stdout);
  }
  const today = ["--from", NOW.slice(0, 10)];
  const [[flow], [onHand], workers] = await Promise.all([
    printed("hub.inbound,hub.belt_parcels,hub.outbound,hub.dwell_hours", ...today),
    printed("hub.on_hand,hub.delayed_on_hand"),
    printed("hub.handled", "--by", "worker", ...today),
  ]);
  expect(onHand).toEqual({ "hub.on_hand": 3, "hub.delayed_on_hand": 1 });
  expect(await figuresBy(page, "data-metric")).toEqual({ ...flow, ...onHand });
  const leaders = page.getByRole("list", { name: "Top workers" }).locator(".who, data");
  expect(await leaders.allInnerTexts()).toEqual(
    workers.toReversed().flatMap((row) => Object.values(row).map(String)),
  );
  expect(await figuresBy(page, "data-belt")).toEqual({ "H1-B1": 2, "H1-B2": 0 });
  expect(await movingParcels(page)).toBe(2);

  const signs = await page.locator("[data-dock]").allTextContents();
  expect(signs).toEqual([
    `D1 Loading South 25%T1 due ${at(40).slice(11, 16)} 1/4`,
    `D2 Waiting ${MARKUP} 0%T2 due ${at(80).slice(11, 16)} 0/9`,
    `D3 Overdue South 0T3 due ${at(-30).slice(11, 16)} 0/–`,
    `D10 IdleLast left ${at(-195).slice(11, 16)}`,
  ]);
  expect(await cartons(page, "H1-D1")).toBe(10);
  expect(await page.locator('[data-truck="H1-D10"] .truck').isVisible()).toBe(false);

  const arriving = scans(`B,H1,depart,${NOW},li,,V1`, `OLD,H1,sort,${NOW},,H1-B2,`);
  const load = await loader.call("PUT", "/sources/hub_scan/load", arriving, {
    "content-type": "text/csv",
  });
  expect(load.status).toBe(200);
  await expect.poll(() => sign(page, "H1-D1").innerText()).toContain("2/4");
  expect(await cartons(page, "H1-D1")).toBe(20);
  await expect.poll(() => figuresBy(page, "data-belt")).toEqual({ "H1-B1": 2, "H1-B2": 1 });

  await server.stop();
  await expect.poll(status(page)).toMatch(/^No connection since/);
  expect(await movingParcels(page)).toBe(0);
  expect(await sign(page, "H1-D1").innerText()).toContain("2/4");
  await expectAccessible(page);

  // What happens meanwhile is announced to nobody.
  await project.deliver({
    "inbox/hub_departure/b.csv": departures(`V1,H1,H1-D1,T1,H2,departed,${at(40)},${NOW},4,${NOW}`),
  });
  const port = Number(new URL(server.url).port);
  const restarted = await serve({ folder: project.folder }, { port });
  onTestFinished(restarted.stop);
  await expect.poll(status(page)).toBe("Live");
  await expect.poll(() => sign(page, "H1-D1").innerText()).toContain("Idle");
  expect(await movingParcels(page)).toBe(3);
  expect(await page.evaluate(() => window.isFirstLoad)).toBe(true);
});

test("the wall says so where its reader sees only a part", async () => {
  const { server } = await servedHubs();
  const kinds = ["hub", ...Array.from({ length: 12 }, (_, n) => `regional depot ${n}`)];
  const { token } = await server.client("viewer", { where: { site_kind: kinds } });
  for (const screen of [SCREEN, PHONE]) {
    const page = await visit(server.url, "/boards/hub_wall", { token, screen });
    const limit = page.getByText(/^Only hub/i);
    await expect.poll(() => limit.innerText()).toContain("regional depot 11");
    await expectAccessible(page);
  }
});

test("a phone shows the wall in Chinese and at rest, and a large hub in pages", async () => {
  const { server } = await servedHubs();
  const { token } = await server.client("viewer");
  const options = { token, screen: PHONE, reducedMotion: "reduce" };
  const page = await visit(server.url, "/boards/hub_wall?lang=zh", options);
  await expect.poll(status(page)).toBe("实时");
  await expect.poll(() => page.locator(".parcel").count()).toBe(2);
  expect(await movingParcels(page)).toBe(0);
  await expectAccessible(page);

  await page.getByRole("button", { name: "North" }).click();
  await page.getByRole("button", { name: "South" }).click();
  const states = page.getByRole("list", { name: "各状态月台数" });
  await expect.poll(() => states.innerText()).toContain("60 待装车");
  const names = () => page.locator("[data-dock] .name").allInnerTexts();
  const turn = page.getByRole("button", { name: /第 \d\/2 页/ });
  // A turn by hand ends the turning by time.
  await turn.click();
  const onePage = await names();
  await turn.click();
  const all = [...onePage, ...(await names())].map(Number);
  expect(onePage).toHaveLength(30);
  expect(new Set(all).size).toBe(60);
});
