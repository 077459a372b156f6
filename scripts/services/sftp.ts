// OpenSSH, serving an empty folder to this machine's user, who signs in with a new key.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { installFromDebian } from "./install.js";
import { freePort, launch, RUN_FOLDER, waitUntilReady, writeFiles } from "./processes.js";

const SERVER = "/usr/sbin/sshd";
const FOLDER = join(RUN_FOLDER, "sftp");

export async function startSftp() {
  if (!existsSync(SERVER)) {
    installFromDebian("openssh-server");
  }
  const { username, uid } = userInfo();
  const files = join(FOLDER, "files");
  mkdirSync(files, { recursive: true });
  if (uid === 0) {
    mkdirSync("/run/sshd", { recursive: true });
  }
  const keygen = (...args: string[]) =>
    execFileSync("ssh-keygen", args, { cwd: FOLDER, encoding: "utf8" });
  for (const name of ["host", "user"]) {
    keygen("-t", "ed25519", "-N", "", "-f", name);
  }
  const port = await freePort();
  const settings = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${FOLDER}/host`,
    `AuthorizedKeysFile ${FOLDER}/user.pub`,
    "AuthenticationMethods publickey",
    "StrictModes no",
    "PidFile none",
    "DisableForwarding yes",
    "Subsystem sftp internal-sftp",
    `ForceCommand internal-sftp -d ${files}`,
  ];
  writeFiles(FOLDER, { config: `${settings.join("\n")}\n` });
  launch(FOLDER, [SERVER, "-D", "-e", "-f", join(FOLDER, "config")]);
  const scan = () =>
    execFileSync("ssh-keyscan", ["-p", String(port), "127.0.0.1"], { stdio: "pipe" });
  await waitUntilReady([FOLDER], async () => scan().length > 0);
  return {
    url: `sftp://${username}@127.0.0.1:${port}${files}`,
    host_key: keygen("-l", "-f", "host.pub").split(" ")[1],
    private_key: join(FOLDER, "user"),
  };
}
