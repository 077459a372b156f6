// What a name can mean at some place in a query.
import { type Asset, addInputs, asValue, type Inputs, UNNAMED } from "../assets.js";
import { USE } from "../uses.js";

export interface Field {
  name: string;
  inputs: Inputs;
  /** It may be several columns, or stand elsewhere, so positions cannot be counted. */
  isAdrift?: boolean | undefined;
}

export interface Relation {
  fields: Field[];
  /** What decides which rows it has. */
  rows: Inputs;
}

export interface Scope extends Relation {
  /** The fields of each table in `from`, by its alias. */
  tables: Map<string, Field[]>;
  /** Those of the select list so far. */
  aliases: Field[];
  windows: Field[];
  /** A project's table by its full name, or a query of `with`. */
  relationOf(name: string): Relation | undefined;
  outer?: Scope | undefined;
  /** Where any name can be a column, as in a feed. */
  invent?: ((name: string) => Inputs) | undefined;
}

export function newScope(relationOf: Scope["relationOf"], outer?: Scope): Scope {
  return {
    fields: [],
    rows: new Map(),
    tables: new Map(),
    aliases: [],
    windows: [],
    relationOf,
    outer,
  };
}

/** For an expression over one row of these fields. */
export function scopeOver(fields: Field[]): Scope {
  return { ...newScope(() => undefined), fields };
}

export function relationOfTable(table: Asset): Relation {
  const fields = [...(table.columns ?? [])].map(([name, column]) => ({
    name,
    inputs: asValue(column),
    isAdrift: name === UNNAMED,
  }));
  return { fields, rows: new Map([[table, USE.rows]]) };
}

export function inputsOf(fields: readonly Field[], use: number = USE.value): Inputs {
  const inputs: Inputs = new Map();
  for (const field of fields) {
    addInputs(inputs, field.inputs, use);
  }
  return inputs;
}

export function named(fields: readonly Field[], name: string | undefined): Field[] {
  return fields.filter((field) => field.name === name);
}

export function fieldsCalled(fields: readonly Field[], name: string | undefined): Field[] {
  const exact = named(fields, name);
  return exact.length > 0 ? exact : named(fields, UNNAMED);
}

/**
 * All that `column`, `table.column` or `schema.table.column` may mean, each perhaps followed by a
 * part of a struct. Where the engines would choose differently, both choices are given.
 */
export function lookUp(scope: Scope | undefined, path: readonly string[]): Field[] {
  if (!scope) {
    return [];
  }
  const [first = "", second, third] = path;
  const table = scope.tables.get(first);
  const qualified = table && second !== undefined ? named(table, second) : [];
  const found = qualified.length > 0 ? qualified : named(scope.fields, first);
  if (found.length > 0) {
    return found;
  }
  const inSchema = third === undefined ? undefined : scope.tables.get(second ?? "");
  // A table's name alone is its whole row.
  const ofTable = table && (second === undefined ? table : named(table, UNNAMED));
  return [
    ...(ofTable ?? (inSchema ? fieldsCalled(inSchema, third) : named(scope.fields, UNNAMED))),
    ...named(scope.aliases, first),
    ...lookUp(scope.outer, path),
  ];
}
