// Keeps track of the servers' processes. `RUN_FOLDER` is fixed when this is first imported.
import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { globSync } from "tinyglobby";

const SECONDS_TO_START = 240;

/** Holds a scratch folder for each running service. */
export const RUN_FOLDER = process.env.TALLYHOUSE_SERVICES ?? join(tmpdir(), "tallyhouse-services");

export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

export function keepEntry(service: string, entry: object): void {
  writeFiles(join(RUN_FOLDER, service), { "entry.json": JSON.stringify(entry) });
}

/** What starting the service gave. Undefined unless it has been started. */
export function entryOf<Entry>(service: string): Entry | undefined {
  const path = join(RUN_FOLDER, service, "entry.json");
  return existsSync(path) ? (JSON.parse(readFileSync(path, "utf8")) as Entry) : undefined;
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Starts a process that outlives this one. Its folder gets its command, log and id. */
export function launch(
  folder: string,
  command: readonly string[],
  owner?: { uid: number; gid: number },
): void {
  const [program = "", ...args] = command;
  const log = openSync(join(folder, "log"), "a");
  const child = spawn(program, args, {
    ...owner,
    cwd: folder,
    detached: true,
    stdio: ["ignore", log, log],
  });
  writeFiles(folder, { pid: String(child.pid), "command.json": JSON.stringify(command) });
  child.unref();
}

export function relaunch(folder: string): void {
  launch(folder, JSON.parse(readFileSync(join(folder, "command.json"), "utf8")) as string[]);
}

/** An id may have passed to another process since, so the command line must name the folder. */
function runningIn(folder: string): number | undefined {
  try {
    const pid = readFileSync(join(folder, "pid"), "utf8");
    const command = execFileSync("ps", ["-ww", "-o", "command=", "-p", pid], { encoding: "utf8" });
    return command.includes(folder) ? Number(pid) : undefined;
  } catch {
    return undefined;
  }
}

/** Kills every process that was launched in or below the folder. */
export async function killWithin(parent: string): Promise<void> {
  const folders = globSync(["pid", "*/pid", "*/*/pid"], { cwd: parent, absolute: true }).map(
    dirname,
  );
  for (const pid of folders.flatMap((folder) => runningIn(folder) ?? [])) {
    process.kill(pid, "SIGKILL");
  }
  while (folders.some(runningIn)) {
    await sleep(50);
  }
}

export async function waitUntilReady(
  folders: readonly string[],
  isReady: () => Promise<boolean>,
): Promise<void> {
  const deadline = Date.now() + SECONDS_TO_START * 1000;
  let lastError: unknown;
  function note(error: unknown): false {
    lastError = error;
    return false;
  }
  while (!(await isReady().catch(note))) {
    const failed = Date.now() > deadline ? folders[0] : folders.find((one) => !runningIn(one));
    if (failed !== undefined) {
      const lastLines = readFileSync(join(failed, "log"), "utf8").slice(-3000);
      throw new Error(`The server in ${failed} did not start:\n${lastLines}`, { cause: lastError });
    }
    await sleep(500);
  }
}
