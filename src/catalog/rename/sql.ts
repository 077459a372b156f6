// Renames a table in SQL. Strings, comments and layout stay as they are.
import { outline } from "../../sql/outline.js";
import { isName, syntaxOf, type Token } from "../../sql/tokens.js";

/** By full names. */
export interface Renaming {
  from: string;
  to: string;
}

export function shortName(table: string): string {
  return table.slice(table.indexOf(".") + 1);
}

/** Where the query goes by a table's short name, the old one stays as its alias. */
export function renameInQuery(sql: string, { from, to }: Renaming): string {
  const { tokens, tables, schemaPrefixes } = outline(sql);
  const texts = tokens.map(({ text }) => text);
  const [oldName, newName] = [shortName(from), shortName(to)];
  const taken = [
    ...qualifiersIn(tokens).map(({ name }) => name),
    ...tables.filter(({ name }) => name !== from).map(({ name }) => shortName(name)),
  ];
  const needsAlias = oldName !== newName && (taken.includes(oldName) || taken.includes(newName));

  for (const use of tables.filter(({ name }) => name === from)) {
    const alias = tokens.slice(use.last + 1, use.last + 5).map(({ name }) => name);
    const isAliasIdle = alias.join("") === ` as ${newName}`;
    texts.fill("", use.first, use.last + 1 + (isAliasIdle ? alias.length : 0));
    texts[use.first] = needsAlias && !use.hasAlias ? `${to} as ${oldName}` : to;
  }
  for (const { first, last } of schemaPrefixes) {
    const table = tokens.slice(last + 1).find(isName);
    if (`${tokens[first]?.name}.${table?.name}` === from) {
      texts.fill("", first, last + 1);
    }
  }
  return texts.join("");
}

/** For an expression over the table's rows, which knows them by its short name. */
export function renameInExpression(sql: string, renaming: Renaming): string {
  const { tokens, tables } = outline(sql);
  if (tables.some(({ name }) => name === renaming.from)) {
    return renameInQuery(sql, renaming);
  }
  const isInTableName = (token: Token) => tables.some((use) => tokens[use.first] === token);
  const own = qualifiersIn(tokens).filter(
    (token) => token.name === shortName(renaming.from) && !isInTableName(token),
  );
  return tokens
    .map((token) => (own.includes(token) ? shortName(renaming.to) : token.text))
    .join("");
}

/** The `orders` of each `orders.amount`. */
function qualifiersIn(tokens: readonly Token[]): Token[] {
  const significant = tokens.filter(({ kind }) => kind !== "blank");
  return significant.filter((token, at) => isName(token) && syntaxOf(significant[at + 1]) === ".");
}
