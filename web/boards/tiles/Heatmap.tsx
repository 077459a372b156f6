import type { CSSProperties } from "react";
import { isGrain } from "../../../src/support/grains.js";
import { latest } from "../../../src/support/time.js";
import type { Row, Rows } from "../../api/client.js";
import { useSite } from "../../api/site.js";
import { Loaded } from "../../design/states.js";
import { TableFrame } from "../../design/Table.js";
import { formatFigure, numberOf, unitOf } from "../../language/figures.js";
import { nameOf, periodName } from "../../language/terms.js";
import { openNumber } from "../../number/address.js";
import {
  narrowed,
  parametersOf,
  resolved,
  shownValue,
  withNames,
  withoutComparison,
} from "../asking.js";
import { useLimit, useOrder } from "./choices.js";
import { finder, keyOf, MOST_COLUMNS, useSplits } from "./grid.js";
import { ColumnsLeftOut } from "./Pivot.js";
import { periodsIn } from "./series.js";
import { NoData, TileFrame, type TileProps, titleOf } from "./Tile.js";

/** With more periods, the cells have no room for their figures. */
const MOST_WRITTEN = 16;
/** So many of the narrowest columns have room for one heading. */
const COLUMNS_PER_HEADING = 4;

export function Heatmap(props: TileProps) {
  const { tile, metrics, question, view } = props;
  const site = useSite();
  const [down = "", across = ""] = [tile.by[0], tile.across].map((name) =>
    resolved(question, name ?? ""),
  );
  const [limit, showMore] = useLimit(props, 12);
  const { order } = useOrder(
    props,
    [...question.metrics, down],
    isGrain(down) ? [] : [`-${question.metrics[0]}`],
  );
  const plain = withoutComparison(question);
  const all = { by: withNames(metrics, [down, across]) };
  const query = useSplits(plain, [
    all,
    { by: withNames(metrics, [down]), order, limit },
    { by: withNames(metrics, [across]) },
  ]);
  const [metric] = metrics;

  /** Time runs evenly, also through periods without rows. */
  function columnsOf(answer: Rows | undefined): Row[] {
    const rows = answer?.rows ?? [];
    if (!isGrain(across)) {
      return rows;
    }
    const last = latest(view.clock, String(rows.at(-1)?.[across] ?? ""));
    const periods = periodsIn(across, question.period, rows).filter((period) => period <= last);
    return periods.map((period) => ({ [across]: period }));
  }

  function map(cells: Rows, rows: Row[], columns: Row[]) {
    if (!metric || rows.length === 0) {
      return <NoData />;
    }
    const find = finder([[down, across]], [cells]);
    const cellOf = (row: Row, column: Row) =>
      find([down, across], { ...row, ...column })?.[metric.name];
    const sizes = rows.flatMap((row) =>
      columns.flatMap((column) => numberOf(cellOf(row, column)) ?? []),
    );
    const least = sizes.reduce((one, other) => Math.min(one, other), Infinity);
    const most = sizes.reduce((one, other) => Math.max(one, other), -Infinity);
    const isWritten = columns.length <= MOST_WRITTEN || !isGrain(across);
    const every = isWritten ? 1 : Math.max(COLUMNS_PER_HEADING, Math.ceil(columns.length / 12));
    const heading = (column: Row) =>
      isGrain(across)
        ? periodName(across, String(column[across]), true)
        : shownValue(site, column, across);
    function cell(row: Row, column: Row) {
      const figure = cellOf(row, column);
      const size = numberOf(figure);
      if (!metric || size === undefined) {
        return null;
      }
      const said = `${shownValue(site, row, down)}, ${shownValue(site, column, across)}: ${formatFigure(site, metric, figure)}`;
      const own = narrowed(question, [down, across], { ...row, ...column });
      return (
        <button
          type="button"
          title={said}
          style={{ "--share": (size - least) / (most - least || 1) } as CSSProperties}
          onClick={() => openNumber(view.address, metric.name, own)}
        >
          {isWritten && formatFigure(site, metric, figure, "brief")}
        </button>
      );
    }
    return (
      <div className="heatmap stack" data-better={metric.better} data-written={isWritten}>
        <TableFrame label={titleOf(props)}>
          <thead>
            <tr>
              <th scope="col">
                {nameOf(site, down)}
                {!isGrain(across) && ` ╲ ${nameOf(site, across)}`}
              </th>
              {columns.map((column, at) => (
                <th key={keyOf([across], column)} scope="col">
                  <span
                    className={at % every === 0 && at + every <= columns.length ? "" : "unseen"}
                  >
                    {heading(column)}
                  </span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={keyOf([down], row)}>
                <th scope="row">{shownValue(site, row, down)}</th>
                {columns.map((column) => (
                  <td key={keyOf([across], column)}>{cell(row, column)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </TableFrame>
        {sizes.length > 0 && (
          <p className="scale">
            {formatFigure(site, metric, least, "brief")}
            <i />
            {formatFigure(site, metric, most, "brief")} {unitOf(site, metric)}
          </p>
        )}
      </div>
    );
  }

  return (
    <TileFrame
      of={props}
      warnings={query.data?.[0]?.warnings}
      file={{ path: "/metrics/query", parameters: parametersOf(plain, all) }}
    >
      <Loaded query={query} height={220}>
        {([cells, rows, columns]) => (
          <>
            {cells && map(cells, rows?.rows ?? [], columnsOf(columns).slice(0, MOST_COLUMNS))}
            <ColumnsLeftOut count={columnsOf(columns).length} />
            {rows?.more && showMore}
          </>
        )}
      </Loaded>
    </TileFrame>
  );
}
