// Follows docs/guide.md with the packed package, while the firm of that page goes about its work.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test, vi } from "vitest";
import { audit, booksOf, isSigned } from "../../scripts/courier/audit.js";
import { createFirm } from "../../scripts/courier/firm.js";
import { openSystems } from "../../scripts/courier/systems.js";
import { readSteps, writeStep } from "../../scripts/docs/steps.js";
import { secondsBetween } from "../../src/support/time.js";
import { button, headline } from "../browser/figures.js";
import { expectAccessible, PHONE, settled, visit } from "../browser/support.js";
import { formatted, workbook } from "../files/workbooks.js";
import { startDingTalk } from "../support/channels.js";
import { scratchFolder } from "../support/engine.js";
import { ROOT } from "../support/project.js";
import { expectShown, typeIn } from "../support/terminal.js";

const PATIENCE = { timeout: 90_000, interval: 500 };
/** These only look, so they are repeated until the server has caught up. */
const LOOKING = /^tallyhouse (alerts$|metric)/;

/** Without what differs from one day to the next. */
function undated(text) {
  return text
    .replace(/Batch \d+|\d+ batches/, "BATCH")
    .replace(/\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?/g, "DATE");
}

/** A copy that packing does not build again, since other tests are using this build. */
function builtPackage() {
  const folder = scratchFolder();
  const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  for (const path of manifest.files.filter((pattern) => !pattern.startsWith("!"))) {
    cpSync(join(ROOT, path), join(folder, path), { recursive: true });
  }
  writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  return folder;
}

/** Someone at a terminal, in an empty folder with the package's file. */
async function newReader(secrets) {
  const home = scratchFolder();
  const steps = readSteps("guide.md");
  const env = {
    ...process.env,
    PATH: `${join(home, "global/bin")}${delimiter}${process.env.PATH}`,
    npm_config_prefix: join(home, "global"),
    npm_config_prefer_offline: "true",
  };
  const reader = { home, folder: home, steps, type, followTo, serve };

  function type(line, errors) {
    return typeIn(reader.folder, env, line, errors);
  }

  async function serve() {
    const child = spawn("tallyhouse", ["serve", "--port", "0"], {
      cwd: reader.folder,
      env,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const ended = once(child, "close");
    async function kill() {
      child.kill("SIGKILL");
      await ended;
    }
    onTestFinished(kill);
    const [line] = await once(createInterface(child.stdout), "line");
    return { url: /http:\S+/.exec(line)[0], kill };
  }

  async function take(step) {
    reader.folder = join(home, step.folder);
    if (step.path) {
      return writeStep(reader.folder, step, secrets);
    }
    if (step.line === "tallyhouse serve") {
      return serve();
    }
    async function typeAndCompare() {
      const output = await type(step.line);
      expectShown(undated(output), { ...step, shown: undated(step.shown) });
      return output;
    }
    return LOOKING.test(step.line) ? vi.waitFor(typeAndCompare, PATIENCE) : typeAndCompare();
  }

  /** Up to the next step that starts so, whose outcome it gives. */
  async function followTo(start) {
    const step = steps.shift();
    const outcome = await take(step);
    return (step.line ?? step.path).startsWith(start) ? outcome : followTo(start);
  }

  await type(`npm pack "${builtPackage()}"`);
  return reader;
}

async function saveProblems(path, problems) {
  const excelTime = (at) => formatted(secondsBetween("1899-12-30", at) / 86_400, "yyyy/m/d h:mm");
  const rows = problems.map(({ billCode, kind, at }) => [billCode, kind, excelTime(at)]);
  const top = [["问题件周报"], [], ["运单号", "问题类型", "登记时间"]];
  writeFileSync(path, await workbook({ 问题件: [...top, ...rows] }));
}

async function signIn(url, password) {
  const page = await visit(url, "/", { screen: PHONE, expected: /401|ERR_/ });
  await page.getByLabel("Name").fill("li.wei");
  await page.getByLabel("Password").fill(password);
  await button(page, "Sign in").tap();
  await expect.poll(() => page.locator("h1").innerText(), PATIENCE).toBe("Network overview");
  await settled(page);
  return page;
}

async function figureOn(page, metric) {
  return Number(await headline(page, metric).locator("data").getAttribute("value"));
}

function nextDayRateIn({ parcels }, province) {
  const signed = parcels.filter((one) => isSigned(one) && one.destination.province === province);
  const daysOf = ({ orderedAt, scans }) =>
    secondsBetween(orderedAt.slice(0, 10), scans.at(-1).at.slice(0, 10)) / 86_400;
  return signed.filter((parcel) => daysOf(parcel) <= 1).length / signed.length;
}

test("a courier firm gets from an empty folder to all that the guide promises", async () => {
  const firm = createFirm("guide");
  const systems = await openSystems();
  onTestFinished(systems.close);
  const robot = await startDingTalk({ secret: "SEC1" });
  const reader = await newReader({
    ...systems.secrets,
    DINGTALK_URL: robot.url,
    DINGTALK_SECRET: "SEC1",
  });

  async function doBusiness(orders, rounds) {
    await systems.save([...firm.order(orders), ...firm.amend(orders / 20)]);
    for (let round = 0; round < rounds; round += 1) {
      await systems.send(firm.move(0.8));
    }
  }
  async function expectAgreement() {
    const ask = async (line) =>
      JSON.parse(await reader.type(`tallyhouse ${line} --format json`, ""));
    const { found, expected } = await audit(firm, systems, ask);
    expect(found).toEqual(expected);
  }
  async function expectZhejiangOn(page) {
    const { ordered, freight, signed } = booksOf(firm, "Zhejiang");
    const figures = () =>
      Promise.all(["ordered", "freight", "signed"].map((one) => figureOn(page, `express.${one}`)));
    await expect.poll(figures, PATIENCE).toEqual([ordered, freight, signed]);
  }
  const expectMessage = (pattern) =>
    expect.poll(() => robot.received, PATIENCE).toContainEqual(expect.stringMatching(pattern));

  await doBusiness(2000, 6);
  await saveProblems(join(reader.home, "problems-week-1.xlsx"), firm.reportProblems(40));
  const created = await reader.followTo("tallyhouse user create");
  const [password] = /\S{16,}/.exec(created);
  const server = await reader.followTo("tallyhouse serve");

  // The phone shows one province, and follows the scans without being asked.
  const phone = await signIn(server.url, password);
  await expectZhejiangOn(phone);
  await expectAccessible(phone);
  const shown = await phone.locator("main").innerText();
  expect(shown).toContain("Only Zhejiang");
  expect(shown).not.toMatch(/Jiangsu|Anhui/);
  await systems.send(firm.move(0.2));
  await expectZhejiangOn(phone);

  await systems.send(firm.move(0.2, "55"));
  await expectMessage(/"55"/);
  await reader.followTo("tallyhouse metric express.signed");
  await expectZhejiangOn(phone);

  const sound = firm.parcels
    .filter(({ isVoid, hasProblem }) => !isVoid && !hasProblem)
    .slice(0, 300);
  const mistaken = sound.map(({ billCode, orderedAt: at }) => ({ billCode, kind: "破损", at }));
  await saveProblems(join(reader.folder, "inbox/express_exception/problems-week-2.xlsx"), mistaken);
  await expectMessage(/Alert: Many parcels are damaged/);
  await reader.followTo("rm inbox");
  await expectMessage(/Recovered: Many parcels are damaged/);
  await vi.waitFor(expectAgreement, PATIENCE);

  await reader.followTo("tallyhouse metric courier.next_day_rate");
  await vi.waitFor(async () => {
    await phone.goto(`${server.url}/boards/next_day`);
    await settled(phone);
    expect(await phone.locator("h1").innerText()).toBe("Next day");
  }, PATIENCE);
  const rate = await figureOn(phone, "courier.next_day_rate");
  expect(rate).toBeCloseTo(nextDayRateIn(firm, "Zhejiang"), 6);

  await reader.followTo("tallyhouse backup ../backups/server");
  await doBusiness(400, 2);
  // So that the report table is ahead of the backup.
  await reader.type("tallyhouse run");
  await doBusiness(200, 1);
  await server.kill();
  rmSync(join(reader.folder, ".tallyhouse"), { recursive: true });
  await reader.followTo("tallyhouse verify");
  await expectAgreement();
  await expectZhejiangOn(await signIn((await reader.serve()).url, password));
  expect(reader.steps).toEqual([]);
});
