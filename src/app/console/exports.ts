// Each export, and whether its target has all that it should.
import { tablesOfExport } from "../../export/content.js";
import type { Problem } from "../../support/problem.js";
import { EXPORTS, exportSubject } from "../../warehouse/exports.js";
import { readRecords } from "../../warehouse/records.js";
import { FAILURES } from "../../warehouse/state.js";
import type { Published } from "../workspace.js";

export const EXPORT_STATES = ["sent", "waiting", "failing"] as const;

export interface ExportEntry {
  name: string;
  description?: string | undefined;
  /** Such as `reports.site_day`, or a file. */
  target: string;
  tables: string[];
  metrics: string[];
  state: (typeof EXPORT_STATES)[number];
  failures: Problem[];
}

export async function exportCatalog({ reader, context }: Published): Promise<ExportEntry[]> {
  const { project } = context;
  const sent = await readRecords(reader, EXPORTS, "latest = confirmed and seal is not null");
  const failed = await readRecords(reader, FAILURES);
  return [...project.exports.values()].map((own) => {
    const { name, description, to, metrics = [] } = own;
    const failures = failed.find((one) => one.name === exportSubject(name))?.findings ?? [];
    const unfailed = sent.some((one) => one.name === name) ? "sent" : "waiting";
    return {
      ...{ name, description, metrics, failures },
      target: "file" in to ? to.file : `${to.connection}.${to.table}`,
      tables: tablesOfExport(project, own),
      state: failures.length > 0 ? "failing" : unfailed,
    };
  });
}
