// What people have decided about metrics. It lies in the project, so that it is reviewed and
// deployed together with the SQL that it is about.
import type { Problem } from "../support/problem.js";
import type { TextFile } from "./folders.js";
import { approvalsSchema, type Decision } from "./schemas/approval.js";
import { parseYaml, validate } from "./yaml-file.js";

export const APPROVALS_FILE = "approvals.yaml";

/** A folder pack's come first, so the project's own have the last word. */
export function loadDecisions(files: readonly TextFile[], problems: Problem[]): Decision[] {
  return files.flatMap((file) => {
    const yaml = parseYaml(file.text, { file: file.label, line: 1 }, problems);
    const isEmpty = JSON.stringify(yaml?.data) === "{}";
    return (yaml && !isEmpty && validate(approvalsSchema, yaml, problems)) || [];
  });
}
