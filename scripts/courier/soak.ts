// Keeps the guide's firm at work while Tallyhouse, the database and the broker are killed.
import { once } from "node:events";
import { rename, stat } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { createRandom } from "../../src/simulate/random.js";
import { writeWorkbook } from "../../src/support/workbook-writer.js";
import { reviveDatabase } from "../services/databases.js";
import { killKafka, reviveKafka } from "../services/kafka.js";
import { killWithin, RUN_FOLDER } from "../services/processes.js";
import { audit } from "./audit.js";
import { createFirm, type Firm, type Problem } from "./firm.js";
import { type Installation, install } from "./installation.js";
import { createReaders } from "./readers.js";
import { openSystems, type Systems } from "./systems.js";

/** Tallyhouse is spared between these shares of the time, since only an old process can show a creep. */
export const LONG_LIFE = { from: 0.2, to: 0.8 };
const SECONDS_TO_CATCH_UP = 180;

export interface SoakPlan {
  seed: string;
  seconds: number;
  /** Of each of the three. */
  kills: number;
  /** Is called every second, with the share of the time that has passed. */
  watch?(installation: Installation, progress: number): void;
}

interface Victim {
  name: string;
  kill(): Promise<void>;
  revive(): Promise<void>;
  /** Turns a number from 0 to 1 into the share of the time at which it is killed. */
  momentOf?(drawn: number): number;
}

function victimsBeside({ kill, start }: Installation): Victim[] {
  function outsideLongLife(drawn: number): number {
    const spared = LONG_LIFE.to - LONG_LIFE.from;
    const moment = drawn * (1 - spared);
    return moment < LONG_LIFE.from ? moment : moment + spared;
  }
  return [
    { name: "Tallyhouse", kill, revive: start, momentOf: outsideLongLife },
    { name: "Kafka", kill: killKafka, revive: reviveKafka },
    {
      name: "MySQL",
      kill: () => killWithin(join(RUN_FOLDER, "mysql")),
      revive: () => reviveDatabase("mysql"),
    },
  ];
}

/** Each stays down for up to a hundredth of the time. The three may be down together. */
async function keepKilling(victim: Victim, { seed, seconds, kills }: SoakPlan): Promise<void> {
  const random = createRandom(`${seed} ${victim.name}`);
  const start = performance.now();
  for (let kill = 0; kill < kills; kill += 1) {
    const drawn = (kill + random.fraction()) / kills;
    const due = start + (victim.momentOf?.(drawn) ?? drawn) * seconds * 1000;
    await sleep(Math.max(0, due - performance.now()));
    await victim.kill();
    await sleep(random.fraction() * seconds * 10);
    await victim.revive();
  }
}

async function saveProblems(path: string, problems: readonly Problem[]): Promise<void> {
  const columns = [
    { name: "运单号", kind: "text" },
    { name: "问题类型", kind: "text" },
    { name: "登记时间", kind: "timestamp" },
  ] as const;
  const rows = problems.map(({ billCode, kind, at }) => ({
    运单号: billCode,
    问题类型: kind,
    登记时间: at,
  }));
  await writeWorkbook(`${path}.part`, columns, Readable.from([rows]));
  await rename(`${path}.part`, path);
}

/** Takes every alert, as a chat robot would. */
async function startRobot() {
  const server = createServer((_, response) => response.end('{"errcode":0,"errmsg":"ok"}'));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}/robot/send?access_token=soak`, server };
}

/** Gives the number of answers that the less lucky reader got. */
async function work(
  plan: SoakPlan,
  { firm, systems, installation }: { firm: Firm; systems: Systems; installation: Installation },
  onFault: (fault: string) => void,
): Promise<number> {
  const readers = await createReaders(installation, onFault);
  const inbox = join(installation.folder, "inbox/express_exception");
  await installation.start();
  const start = performance.now();
  const progress = () => (performance.now() - start) / 1000 / plan.seconds;
  let [week, isKilling] = [1, true];

  async function every(seconds: number, chore: () => unknown): Promise<void> {
    while (isKilling || progress() < 1) {
      await Promise.all([chore(), sleep(seconds * 1000)]);
    }
  }

  async function killAll(): Promise<void> {
    const killing = victimsBeside(installation).map((victim) => keepKilling(victim, plan));
    await Promise.all(killing).finally(() => {
      isKilling = false;
    });
  }

  function deliverWorkbook(): Promise<void> {
    week += 1;
    return saveProblems(join(inbox, `problems-week-${week}.xlsx`), firm.reportProblems(20));
  }

  await Promise.all([
    killAll(),
    every(1, () => systems.save([...firm.order(20), ...firm.amend(3)])),
    every(0.5, () => systems.send(firm.move(0.05))),
    every(plan.seconds / 30 + 5, deliverWorkbook),
    every(0.5, readers.readAsManager),
    every(0.5, readers.readAsAnalyst),
    every(1, () => plan.watch?.(installation, progress())),
  ]);
  return readers.answers();
}

/** Nobody helps: the server's own schedule and streams must bring everything up to date. */
async function auditOnceCaughtUp(firm: Firm, systems: Systems, { type }: Installation) {
  const ask = async (line: string) => JSON.parse(await type(`${line} --format json`));
  const deadline = performance.now() + SECONDS_TO_CATCH_UP * 1000;
  let sides = await audit(firm, systems, ask);
  while (!isDeepStrictEqual(sides.found, sides.expected) && performance.now() < deadline) {
    await sleep(2000);
    sides = await audit(firm, systems, ask);
  }
  return sides;
}

/** Needs MySQL and Kafka of scripts/services to itself. Throws unless `verify` passes. */
export async function soak(home: string, plan: SoakPlan) {
  const faults: string[] = [];
  const onFault = (fault: string) => void faults.push(fault);
  const firm = createFirm(plan.seed);
  const [systems, robot] = [await openSystems(), await startRobot()];
  let installation: Installation | undefined;
  try {
    await systems.save(firm.order(500));
    await saveProblems(join(home, "problems-week-1.xlsx"), firm.reportProblems(20));
    const secrets = { ...systems.secrets, DINGTALK_URL: robot.url, DINGTALK_SECRET: "soak" };
    installation = await install(home, secrets, onFault);
    const answers = await work(plan, { firm, systems, installation }, onFault);
    const sides = await auditOnceCaughtUp(firm, systems, installation);
    await installation.type("verify");
    const backup = join(home, "backup.duckdb");
    await installation.type(`backup ${backup}`);
    return { ...sides, faults, answers, backupMegabytes: (await stat(backup)).size / 2 ** 20 };
  } finally {
    await installation?.kill();
    await systems.close();
    robot.server.close();
  }
}
