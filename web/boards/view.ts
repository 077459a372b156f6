// What the reader has chosen, as the address holds it.
import type { View } from "../../src/boards/question.js";
import { type Filters, type FilterValue, filterText, withFilter } from "../../src/metrics/typed.js";
import type { BoardFile } from "../../src/project/schemas/board.js";
import { isPeriodName } from "../../src/support/period-names.js";
import { wallClock } from "../../src/support/time.js";
import { type Address, useAddress } from "../api/address.js";
import { type Parameters, withParameters } from "../api/client.js";
import { useSite } from "../api/site.js";

export type Defaults = Pick<BoardFile, "period" | "periods" | "compare" | "where">;

export interface ChosenView extends View {
  address: Address;
  /** With no values, the filter is removed. */
  filter(name: string, values: readonly FilterValue[]): void;
}

export function boardPath(name: string, parameters?: Parameters): string {
  return withParameters(`/boards/${encodeURIComponent(name)}`, parameters);
}

/** As the command line and the API take them. */
export function filterTexts(where: Filters): string[] {
  return Object.entries(where).flatMap(([name, values]) =>
    values.map((value) => filterText(name, value)),
  );
}

export function filtersIn(texts: readonly string[]): Filters {
  return texts.reduce<Filters>((filters, text) => withFilter(filters, text) ?? filters, {});
}

export function useView(defaults: Defaults): ChosenView {
  const { clock, timezone } = useSite();
  const address = useAddress();
  const period = address.get("period") ?? "";
  const compare = address.get("compare") ?? defaults.compare;
  const where = filtersIn(address.all("where"));
  return {
    clock: clock ?? wallClock(new Date(), timezone),
    period: isPeriodName(period) && defaults.periods.length > 0 ? period : defaults.period,
    compare: compare === "prev" || compare === "yoy" ? compare : undefined,
    where,
    fixed: defaults.where,
    address,
    filter: (name, values) =>
      address.set({ where: filterTexts({ ...where, [name]: [...values] }) }),
  };
}
