// Finds metrics that compute the same thing. What it reports is certain; it does not find all.
import type { Formula } from "../../project/formula.js";
import type { BaseMetric, Metric, Project } from "../../project/project.js";
import { isName, type Piece, type Pieces, piecesOf } from "../../sql/pieces.js";
import { identifier } from "../../sql/quote.js";
import { namesOf } from "../../sql/types.js";
import { groupBy, known, unique } from "../../support/collections.js";
import { fingerprint } from "../../support/fingerprint.js";
import { isDeprecated } from "./deprecation.js";

type Operation = Extract<Formula, { kind: "operation" }>;

/** A computation with its formulas opened. A sum or a product has its terms in a fixed order. */
type Shape = string | { operator: Operation["operator"]; terms: Shape[] };

/** Each group has two or more names. Deprecating one settles the matter, so those are left out. */
export function findTwins(project: Project): string[][] {
  const shapes = new Map<string, Shape>();

  function ofFormula(formula: Formula): Shape {
    switch (formula.kind) {
      case "number":
        return formula.digits.replace(/\.0*$/, "");
      case "metric":
        return known(shapes, formula.name);
      case "either":
        return fingerprint(unique(formula.names.map((name) => known(shapes, name))).sort());
      case "operation":
        return combined(formula.operator, [ofFormula(formula.left), ofFormula(formula.right)]);
    }
  }
  const shapeOf = (metric: Metric) =>
    metric.kind === "base" ? ofBase(metric) : ofFormula(metric.formula);

  // A project has each formula after its parts.
  for (const metric of project.metrics.values()) {
    shapes.set(metric.name, shapeOf(metric));
  }
  const inUse = [...project.metrics.values()].filter((metric) => !isDeprecated(project, metric));
  return groupBy(namesOf(inUse), (name) => shapes.get(name)).filter((names) => names.length > 1);
}

function combined(operator: Operation["operator"], sides: Shape[]): Shape {
  if (operator === "-" || operator === "/") {
    return { operator, terms: sides };
  }
  const terms = sides.flatMap((side) =>
    typeof side !== "string" && side.operator === operator ? side.terms : [side],
  );
  return {
    operator,
    terms: terms.sort((one, other) => (fingerprint(one) < fingerprint(other) ? -1 : 1)),
  };
}

function ofBase(metric: BaseMetric): Shape {
  const { model, aggregate, of, where, per, oncePer, timing, dimensions } = metric;
  if (aggregate === "average") {
    const parts = (["sum", "count"] as const).map((part) => ofBase({ ...metric, aggregate: part }));
    return combined("/", parts);
  }
  const named = new Set<string>();
  function spelled(pieces: Pieces): string {
    for (const { name } of pieces.filter(isName)) {
      named.add(name);
    }
    const words = pieces.map((piece) =>
      piece.kind === "group" ? `${piece.name}${spelled(piece.inside)})` : spelling(piece),
    );
    return words.join(" ").replaceAll("! =", "< >");
  }
  const normal = (sql: string) => spelled(unbracketed(piecesOf(sql)));
  const values = of.map(normal).sort();
  const own = [
    model,
    aggregate,
    aggregate === "count" && values[0] === "1" ? ["*"] : values,
    unique(conditionsIn(piecesOf(where ?? "true")).map(spelled)).sort(),
    per?.map(normal).sort(),
    oncePer.map(normal).sort(),
    Object.values(timing).map((value) => [value ?? []].flat().map(String).map(normal)),
  ];
  // A dimension counts only if the computation names it. A later one may name an earlier one.
  const joins = Object.entries(dimensions)
    .toReversed()
    .flatMap(([alias, { column, table }]) => {
      const isUsed = table !== undefined && named.has(alias.toLowerCase());
      return isUsed ? [`${alias} ${table} ${normal(column)}`] : [];
    });
  return fingerprint([own, joins.sort()]);
}

/** Quotes around a name change nothing, unless it would be a value without them. */
function spelling({ kind, name }: Piece): string {
  const needsQuotes = !/^[\p{L}_][\p{L}\d_]*$/u.test(name) || /^(true|false|null)$/.test(name);
  return kind === "quoted" && needsQuotes ? identifier(name) : name;
}

function unbracketed(pieces: Pieces): Pieces {
  const [first, second] = pieces;
  return first?.syntax === "(" && !second ? unbracketed(first.inside) : pieces;
}

/** What `and` joins, so that the order does not count. It stays whole where `and` may mean less. */
function conditionsIn(condition: Pieces): Pieces[] {
  const pieces = unbracketed(condition);
  const words = pieces.map(({ syntax }) => syntax);
  const cut = words.indexOf("and");
  if (cut < 0 || words.some((word) => ["or", "between", "case", "select"].includes(word))) {
    return [pieces];
  }
  return [...conditionsIn(pieces.slice(0, cut)), ...conditionsIn(pieces.slice(cut + 1))];
}
