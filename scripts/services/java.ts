// For servers that are written in Java: files of properties, and jars from Maven Central.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { INSTALL_FOLDER, installFromDebian } from "./install.js";
import { writeFiles } from "./processes.js";

const COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies";

export type Properties = Record<string, string | number | boolean>;

export function toText(properties: Properties): string {
  const lines = Object.entries(properties).map(([key, value]) => `${key}=${value}\n`);
  return lines.join("");
}

function toDependency(artifact: string): string {
  const [group, name, version] = artifact.split(":");
  return `
    <dependency>
      <groupId>${group}</groupId>
      <artifactId>${name}</artifactId>
      <version>${version}</version>
    </dependency>`;
}

/** Gives a folder with the jars of each `group:name:version`, and of all that they need. */
export function installFromMaven(name: string, artifacts: readonly string[]): string {
  const folder = join(INSTALL_FOLDER, name);
  const marker = join(folder, "installed");
  if (!existsSync(marker)) {
    // A JRE would not do, since the producer for tests is run from source.
    if (spawnSync("mvn", ["--version"]).error || spawnSync("javac", ["--version"]).error) {
      installFromDebian("maven", "default-jdk-headless");
    }
    console.error(`Installing ${name} with Maven.`);
    rmSync(folder, { recursive: true, force: true });
    writeFiles(folder, {
      "pom.xml": `
        <project>
          <modelVersion>4.0.0</modelVersion>
          <groupId>tallyhouse</groupId>
          <artifactId>${name}</artifactId>
          <version>1</version>
          <dependencies>${artifacts.map(toDependency).join("")}</dependencies>
        </project>`,
    });
    const options = ["--batch-mode", "--quiet", "-DincludeScope=runtime", "-DoutputDirectory=jars"];
    execFileSync("mvn", [...options, COPY_JARS], { cwd: folder, stdio: ["ignore", 2, 2] });
    writeFileSync(marker, "");
  }
  return join(folder, "jars");
}
