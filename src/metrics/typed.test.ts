import fc from "fast-check";
import { expect, test } from "vitest";
import { filterText, withFilter } from "./typed.js";

test("any text, and no value, is read back from its filter", () => {
  const awkward = fc.string({ unit: fc.constantFrom(...'a ,\\"=浙') });
  const property = fc.property(fc.option(awkward), (value) => {
    expect(withFilter({}, filterText("site", value))).toEqual({ site: [value] });
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
