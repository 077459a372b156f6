import { usageError } from "../support/problem.js";
import { sortedBy } from "../support/sorting.js";
import { suggest } from "../support/words.js";

/** The terms of an `order by` for names such as `site` and `-sales`. */
export function orderTerms(
  order: readonly string[],
  columns: readonly string[],
  sqlOf: (name: string) => string,
): string[] {
  return order.map((term) => {
    const name = sortedBy(term);
    if (!columns.includes(name)) {
      throw usageError({
        cause: `The answer has no column "${name}" to order by.`,
        remedy: suggest(name, columns, "Name one of its metrics or dimensions."),
      });
    }
    return `${sqlOf(name)}${term === name ? "" : " desc"} nulls last`;
  });
}
