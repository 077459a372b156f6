// Reads figures off a page, and gets the command's for the same question.
import { expect } from "vitest";

/** The rows that `tallyhouse metric` prints. */
export async function printedBy(project, metrics, ...options) {
  const { status, stdout, stderr } = await project.command(
    ...["metric", metrics, ...options.flatMap((option) => option.split(" ")), "--format", "json"],
  );
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** Each row's headings, and then its figures with all their digits. */
export function figuresIn(table, part = "tbody") {
  return table
    .locator(`${part} tr`)
    .evaluateAll((rows) =>
      rows.map((row) => [
        ...[...row.querySelectorAll("th")].map(
          (heading) => (heading.querySelector(".clipped") ?? heading).textContent,
        ),
        ...[...row.querySelectorAll("data")].map(({ value }) => value),
      ]),
    );
}

export function headline(page, metric) {
  return page.locator(`main > * > :not(dialog) [data-metric="${metric}"]`).first();
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
