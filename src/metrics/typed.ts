// The parts of a question as they are typed, on the command line and in an address alike.

export type FilterValue = string | number | boolean | null;

export type Filters = Record<string, FilterValue[]>;

export function itemsOf(list: string): string[] {
  const items = list.split(/[,，]/).map((item) => item.trim());
  return items.filter((item) => item !== "");
}

/** Double quotes keep a text as it is, even an empty one. */
function valueIn(text: string): FilterValue {
  return /^".*"$/s.test(text) ? text.slice(1, -1) : text || null;
}

/** What `withFilter` reads back as this one value. */
export function filterText(name: string, value: FilterValue): string {
  const text = String(value ?? "");
  const exact = value === null || valueIn(text.trim()) === text ? text : `"${text}"`;
  return `${name}=${exact.replaceAll(",", "\\,")}`;
}

/** Adds `site=S1,S2`, where `\,` is a comma within a value. Undefined if the text is no filter. */
export function withFilter(earlier: Filters, text: string): Filters | undefined {
  const [, typedName, list] = /^([^=!<>]+)=(.*)$/s.exec(text) ?? [];
  const name = typedName?.trim();
  if (!name || list === undefined) {
    return undefined;
  }
  const values = list
    .split(/(?<!\\),/)
    .map((value) => valueIn(value.replaceAll("\\,", ",").trim()));
  const before = Object.hasOwn(earlier, name) ? earlier[name] : undefined;
  return { ...earlier, [name]: [...(before ?? []), ...values] };
}
