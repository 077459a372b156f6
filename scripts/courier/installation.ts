// The guide's project, with a server that can be killed and started again at one address.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { PACKAGE_FOLDER } from "../../src/support/package.js";
import { readSteps, writeStep } from "../docs/steps.js";
import { freePort } from "../services/processes.js";

const COMMAND = join(PACKAGE_FOLDER, "dist/src/cli/bin.cjs");
const LOG_LINES_KEPT = 20;

export type Installation = Awaited<ReturnType<typeof install>>;

async function typeIn(cwd: string, line: string): Promise<string> {
  const args = [COMMAND, ...line.split(" ")];
  return (await promisify(execFile)(process.execPath, args, { cwd })).stdout;
}

/** With this build of the command, and with a run every ten seconds. */
async function followUntilServing(home: string, secrets: Record<string, string>): Promise<string> {
  let folder = home;
  for (const step of readSteps("guide.md")) {
    folder = join(home, step.folder);
    if ("path" in step) {
      writeStep(folder, step, secrets);
    } else if (step.line === "tallyhouse serve") {
      break;
    } else if (step.line.startsWith("tallyhouse ")) {
      await typeIn(folder, step.line.replace("tallyhouse ", ""));
    }
  }
  const path = join(folder, "tallyhouse.yaml");
  writeFileSync(path, readFileSync(path, "utf8").replace("*/5 * * * *", "*/10 * * * * *"));
  return folder;
}

/** `onFault` hears of a server that has ended by itself. */
export async function install(
  home: string,
  secrets: Record<string, string>,
  onFault: (fault: string) => void,
) {
  const folder = await followUntilServing(home, secrets);
  const port = await freePort();
  let server: { child: ChildProcess; ended: Promise<unknown> } | undefined;

  async function start(): Promise<void> {
    const child = spawn(process.execPath, [COMMAND, "serve", "--port", `${port}`], { cwd: folder });
    let log: string[] = [];
    createInterface(child.stderr).on("line", (line) => {
      log = [...log, line].slice(-LOG_LINES_KEPT);
    });
    const ended = once(child, "close").then(
      () => child.killed || onFault(`The server ended by itself:\n${log.join("\n")}`),
    );
    server = { child, ended };
    await Promise.race([once(child.stdout, "data"), ended]);
  }

  async function kill(): Promise<void> {
    server?.child.kill("SIGKILL");
    await server?.ended;
  }

  return {
    folder,
    url: `http://127.0.0.1:${port}`,
    start,
    kill,
    pid: () => server?.child.pid ?? 0,
    type: (line: string) => typeIn(folder, line),
  };
}
