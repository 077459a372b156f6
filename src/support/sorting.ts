/** What a term of an order sorts by: `sales` for both `sales` and the descending `-sales`. */
export function sortedBy(term: string): string {
  return term.replace(/^-/, "");
}
