export interface Page {
  path: string;
  /** Gives its text as it should be. */
  write(): Promise<string>;
}

export function code(text: string): string {
  return text === "" ? "" : `\`${text}\``;
}

/** For a description from the source, in which `<name>` is no tag and `*` no emphasis. */
export function plain(text: string): string {
  return text.replace(/(`[^`]*`)|[<*]/g, (found, span?: string) => span ?? `\\${found}`);
}

export function markdownTable(headers: string[], rows: string[][]): string {
  const cell = (text: string) => text.replaceAll("|", "\\|").replace(/\s+/g, " ").trim();
  const line = (cells: string[]) => `| ${cells.map(cell).join(" | ")} |`;
  return [headers, headers.map(() => "---"), ...rows].map(line).join("\n");
}
