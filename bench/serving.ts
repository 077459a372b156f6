// A server in a process of its own, for as long as some work lasts.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { globSync } from "tinyglobby";
import { sum } from "../src/support/collections.js";
import { COMMAND } from "./measure.js";

export interface Server {
  url: string;
  pid: number;
}

export async function withServer<Result>(
  folder: string,
  work: (server: Server) => Promise<Result>,
): Promise<Result> {
  const child = spawn(process.execPath, [COMMAND, "serve", "--port", "0"], {
    cwd: folder,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const ended = once(child, "close");
  try {
    const [line] = await once(createInterface(child.stdout), "line");
    return await work({ url: /http:\S+/.exec(line)?.[0] ?? "", pid: child.pid ?? 0 });
  } finally {
    child.kill();
    await ended;
  }
}

export interface Sizes {
  memoryMegabytes: number;
  /** Of the warehouse and the server's records. */
  fileMegabytes: number;
}

export function sizesOf(pid: number, folder: string): Sizes {
  const kilobytes = Number(spawnSync("ps", ["-o", "rss=", "-p", String(pid)]).stdout);
  const files = globSync("**", { cwd: join(folder, ".tallyhouse"), absolute: true });
  const bytes = sum(files.map((path) => statSync(path, { throwIfNoEntry: false })?.size ?? 0));
  return { memoryMegabytes: kilobytes / 1024, fileMegabytes: bytes / 2 ** 20 };
}

export function percentile(values: readonly number[], share: number): number {
  const value = values.toSorted((one, other) => one - other)[Math.floor(values.length * share)];
  // No target is met by this.
  return value ?? Number.NaN;
}
