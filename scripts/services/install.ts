// Installs the programs that tests and benchmarks need.
import { execFileSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export const INSTALL_FOLDER = join(homedir(), ".cache/tallyhouse-services");

/** Gives the folder of a conda-forge package's environment. */
export function install(specifier: string): string {
  const folder = join(INSTALL_FOLDER, specifier.replace("=", "-"));
  const marker = join(folder, "installed");
  if (!existsSync(marker)) {
    console.error(`Installing ${specifier} with micromamba.`);
    rmSync(folder, { recursive: true, force: true });
    const options = ["--yes", "--quiet", "--prefix", folder, "--channel", "conda-forge"];
    execFileSync("micromamba", ["create", ...options, specifier], { stdio: ["ignore", 2, 2] });
    writeFileSync(marker, "");
  }
  return folder;
}

export function installFromDebian(...packages: string[]): void {
  console.error(`Installing ${packages.join(" and ")} with apt-get.`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  for (const args of [["update"], ["install", "--yes", "--no-install-recommends", ...packages]]) {
    execFileSync("apt-get", ["--quiet", ...args], { env, stdio: ["ignore", 2, 2] });
  }
}
