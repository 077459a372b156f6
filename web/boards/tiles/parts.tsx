// Small things that several kinds of tile draw.
import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import type { MetricEntry } from "../../../src/app/catalog.js";
import type { TileQuestion } from "../../../src/boards/question.js";
import type { Cell, Row } from "../../api/client.js";
import { type Site, useSite } from "../../api/site.js";
import { formatChange, formatFigure, numberOf, unitOf } from "../../language/figures.js";
import { t } from "../../language/language.js";
import { labelOf } from "../../language/terms.js";
import { openNumber } from "../../number/address.js";
import type { ChosenView } from "../view.js";
import type { Ordering } from "./choices.js";

interface NumberProps {
  metric: MetricEntry;
  cell: Cell | undefined;
  /** The one that this number answers. */
  question: TileQuestion;
  view: ChosenView;
  form?: "brief" | "full";
}

/** A number that opens to its breakdown, definition, SQL and rows. */
export function NumberButton({ metric, cell, question, view, form = "full" }: NumberProps) {
  const site = useSite();
  return (
    <button
      type="button"
      className="number-button"
      title={form === "brief" ? formatFigure(site, metric, cell) : undefined}
      onClick={() => openNumber(view.address, metric.name, question)}
    >
      <data value={String(cell ?? "")}>{formatFigure(site, metric, cell, form)}</data>
    </button>
  );
}

/** Green or red only where the metric says which way is better. */
export function Change({ metric, row }: { metric: MetricEntry; row: Row | undefined }) {
  const site = useSite();
  const change = numberOf(row?.[`${metric.name}.change`]);
  if (change === undefined) {
    return null;
  }
  const isBetter = change > 0 === (metric.better === "higher");
  const judged = isBetter ? "good" : "bad";
  const before = formatFigure(site, metric, row?.[`${metric.name}.prev`]);
  return (
    <span
      className="change"
      data-tone={metric.better && change !== 0 ? judged : "neutral"}
      title={t(`From ${before}`, `对比期 ${before}`)}
    >
      {formatChange(metric, change)}
    </span>
  );
}

/** Counts need no unit, since their label says what is counted. */
export function unsaidUnit(site: Site, metric: MetricEntry): string | undefined {
  const unit = unitOf(site, metric);
  const isInLabel = unit && labelOf(metric).toLowerCase().includes(unit.toLowerCase());
  return isInLabel || metric.aggregate?.startsWith("count") ? undefined : unit;
}

export function labelWithUnit(site: Site, metric: MetricEntry): string {
  const [label, unit] = [labelOf(metric), unsaidUnit(site, metric)];
  return unit ? t(`${label} (${unit})`, `${label}（${unit}）`) : label;
}

interface SortProps {
  name: string;
  ordering: Ordering;
  isNumber?: boolean;
  colSpan?: number;
  rowSpan?: number;
  children: ReactNode;
}

export function SortHeader({ name, ordering, isNumber, children, ...spans }: SortProps) {
  const [first] = ordering.order;
  const isSorted = first === name || first === `-${name}`;
  const [Arrow, direction] =
    first === name ? [ArrowUp, "ascending" as const] : [ArrowDown, "descending" as const];
  return (
    <th
      scope="col"
      className={isNumber ? "number" : undefined}
      aria-sort={isSorted ? direction : undefined}
      {...spans}
    >
      <button type="button" className="sort" onClick={() => ordering.sortBy(name)}>
        {children}
        {isSorted && <Arrow aria-hidden />}
      </button>
    </th>
  );
}
