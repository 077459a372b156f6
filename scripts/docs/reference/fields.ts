// Lays a JSON Schema flat, as an entry for each key: `from.files`, or `columns.NAME.type`.
import type { z } from "zod";
import { unique } from "../../../src/support/collections.js";
import type { Entry } from "./surface.js";

type Schema = z.core.JSONSchema.JSONSchema;
type Given = Schema | boolean | undefined | (Schema | boolean)[];

const TYPE_NAMES: Record<string, string> = { string: "text", object: "keys" };

/** The kinds of value that may stand in one place. A kind with a title is known by that alone. */
function alternativesOf(given: Given): Schema[] {
  return [given]
    .flat()
    .filter((schema) => typeof schema === "object")
    .flatMap((schema) => {
      const several = schema.anyOf ?? schema.oneOf;
      return several && !schema.title ? alternativesOf(several) : [schema];
    });
}

function typeOf(given: Given): string {
  const types = alternativesOf(given).flatMap((schema) => {
    if (schema.title) {
      return [schema.title];
    }
    if (schema.type === "object" && !schema.properties) {
      return [`{NAME: ${typeOf(schema.additionalProperties) || "anything"}}`];
    }
    const values = "const" in schema ? [schema.const] : schema.enum;
    if (values) {
      return values.map((value) => JSON.stringify(value));
    }
    if (schema.type === "array") {
      return `[${typeOf(schema.prefixItems ?? schema.items)}]`;
    }
    return [schema.type ?? "anything"].flat().map((type) => TYPE_NAMES[type] ?? type);
  });
  return unique(types).join(" | ");
}

/** A list's items have their keys in its own place. */
function objectsIn(given: Given): Schema[] {
  return alternativesOf(given).flatMap((schema) => {
    if (schema.type === "array") {
      return objectsIn(schema.items);
    }
    return schema.type === "object" && !schema.title ? [schema] : [];
  });
}

export function fieldsOf(given: Given, prefix = ""): Entry[] {
  const objects = objectsIn(given);
  const keys = unique(objects.flatMap(({ properties = {} }) => Object.keys(properties)));
  const named = keys.flatMap((key) => {
    const values = objects.map(({ properties }) => properties?.[key] ?? false);
    const isRequired = objects.every(({ required = [] }) => required.includes(key));
    return entriesOf(prefix + key, values, isRequired);
  });
  const unnamed = alternativesOf(objects.map((one) => one.additionalProperties ?? false));
  return unnamed.length > 0 ? [...named, ...fieldsOf(unnamed, `${prefix}NAME.`)] : named;
}

function entriesOf(name: string, values: (Schema | boolean)[], isRequired: boolean): Entry[] {
  const schemas = values.filter((value) => typeof value === "object");
  const usual = JSON.stringify(schemas.find((schema) => "default" in schema)?.default);
  const traits = [
    typeOf(values),
    isRequired && "required",
    usual !== undefined && !["[]", "{}"].includes(usual) && `default ${usual}`,
  ];
  const meaning = unique(schemas.flatMap(({ description }) => description ?? [])).join(" ");
  const own = { name, shape: traits.filter(Boolean).join(", "), meaning };
  return [own, ...fieldsOf(values, `${name}.`)];
}
