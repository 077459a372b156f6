// The leaders by one dimension. A click on one goes down to the next dimension, or to its board.

import type { CSSProperties, ReactNode } from "react";
import { Link } from "wouter";
import type { TileQuestion } from "../../../src/boards/question.js";
import { isGrain } from "../../../src/support/grains.js";
import { sortedBy } from "../../../src/support/sorting.js";
import type { Row } from "../../api/client.js";
import { useSite } from "../../api/site.js";
import { Loaded } from "../../design/states.js";
import { TableFrame } from "../../design/Table.js";
import { numberOf } from "../../language/figures.js";
import { inLanguage, t } from "../../language/language.js";
import { nameOf } from "../../language/terms.js";
import { narrowed, parametersOf, resolved, shownValue, useFigures, withNames } from "../asking.js";
import { boardPath, filterTexts } from "../view.js";
import { useLimit, useOrder } from "./choices.js";
import { Change, labelWithUnit, NumberButton, SortHeader } from "./parts.js";
import { NoData, TileFrame, type TileProps, titleOf } from "./Tile.js";

/** The first dimension that the filters have not yet narrowed to one value. */
function levelOf(levels: readonly string[], { where }: TileQuestion): string {
  const lastFixed = levels.findLastIndex((name) => where[name]?.length === 1);
  return levels[Math.min(lastFixed + 1, levels.length - 1)] ?? "";
}

interface ValueLinkProps extends TileProps {
  name: string;
  row: Row;
  /** Whether it leads to the board that the tile opens. */
  leads: boolean;
  children: ReactNode;
}

/** A value that filters the page by itself, or opens its own board. */
export function ValueLink({ tile, view, name, row, leads, children }: ValueLinkProps) {
  const { boards } = useSite();
  const board = leads ? boards.find((one) => one.name === tile.opens) : undefined;
  const value = row[name] ?? null;
  if (isGrain(name)) {
    return children;
  }
  if (!board) {
    const isOnly = view.where[name]?.length === 1;
    return (
      <button
        type="button"
        className="value-link"
        onClick={() => view.filter(name, isOnly ? [] : [value])}
      >
        {children}
      </button>
    );
  }
  const kept = Object.entries(view.where).filter(([filter]) => board.filters.includes(filter));
  const where = filterTexts({ ...Object.fromEntries(kept), [name]: [value] });
  const carried = board.periods.length > 0 && {
    period: view.period,
    compare: view.compare ?? "none",
  };
  return (
    <Link className="value-link leads" href={boardPath(board.name, { ...carried, where })}>
      {children}
    </Link>
  );
}

export function Ranking(props: TileProps) {
  const { tile, metrics, question, view } = props;
  const site = useSite();
  const level = resolved(question, levelOf(tile.by, question));
  const [limit, showMore] = useLimit(props, 10);
  const ordering = useOrder(props, [...question.metrics, level], [`-${question.metrics[0]}`]);
  const split = { by: withNames(metrics, [level]), order: ordering.order, limit };
  const query = useFigures(question, split);
  const [first] = metrics;
  const leading = metrics.find(({ name }) => sortedBy(ordering.order[0] ?? "") === name) ?? first;
  const sizeOf = (row: Row) => Math.abs(numberOf(row[leading?.name ?? ""]) ?? 0);

  function table(rows: Row[]) {
    const largest = Math.max(...rows.map(sizeOf)) || 1;
    const isCompared = rows.some((row) => numberOf(row[`${leading?.name}.change`]) !== undefined);
    return (
      <TableFrame label={titleOf(props)}>
        <thead>
          <tr>
            <th scope="col">{nameOf(site, level)}</th>
            {metrics.map((metric) => (
              <SortHeader
                key={metric.name}
                name={metric.name}
                ordering={ordering}
                isNumber
                colSpan={isCompared && metric === leading ? 2 : 1}
              >
                {labelWithUnit(site, metric)}
              </SortHeader>
            ))}
          </tr>
        </thead>
        <tbody className="ranking">
          {rows.map((row, at) => (
            <tr key={JSON.stringify(split.by.map((name) => row[name]))}>
              <th scope="row" style={{ "--share": sizeOf(row) / largest } as CSSProperties}>
                <ValueLink {...props} name={level} row={row} leads={level === tile.by.at(-1)}>
                  <span className="rank">{at + 1}</span>
                  <span className="clipped" title={shownValue(site, row, level)}>
                    {shownValue(site, row, level)}
                  </span>
                </ValueLink>
              </th>
              {metrics.map((metric) => [
                <td key={metric.name} className="number">
                  <NumberButton
                    {...{ metric, view }}
                    cell={row[metric.name]}
                    question={narrowed(question, [level], row)}
                    form="brief"
                  />
                </td>,
                isCompared && metric === leading && (
                  <td key="change" className="number">
                    <Change metric={metric} row={row} />
                  </td>
                ),
              ])}
            </tr>
          ))}
        </tbody>
      </TableFrame>
    );
  }

  const next = tile.by[tile.by.indexOf(level) + 1];
  const hint =
    next &&
    t(`a row opens by ${nameOf(site, next).toLowerCase()}`, `点击下钻到${nameOf(site, next)}`);
  return (
    <TileFrame
      of={props}
      title={
        inLanguage(tile.title) ??
        t(`By ${nameOf(site, level).toLowerCase()}`, `按${nameOf(site, level)}`)
      }
      note={hint}
      warnings={query.data?.warnings}
      file={{ path: "/metrics/query", parameters: parametersOf(question, split) }}
    >
      <Loaded query={query} height={220}>
        {({ rows, more }) => (
          <>
            {rows.length === 0 ? <NoData /> : table(rows)}
            {more && showMore}
          </>
        )}
      </Loaded>
    </TileFrame>
  );
}
