// A table of metrics by dimensions, with subtotals and totals.
import { Fragment } from "react";
import type { MetricEntry } from "../../../src/app/catalog.js";
import { groupBy } from "../../../src/support/collections.js";
import { isGrain } from "../../../src/support/grains.js";
import type { Row } from "../../api/client.js";
import { useSite } from "../../api/site.js";
import { Loaded } from "../../design/states.js";
import { TableFrame } from "../../design/Table.js";
import { t } from "../../language/language.js";
import { nameOf } from "../../language/terms.js";
import { narrowed, parametersOf, resolved, shownValue, withNames } from "../asking.js";
import { type Ordering, useLimit, useOrder } from "./choices.js";
import { finder, keyOf, MOST_COLUMNS, useSplits } from "./grid.js";
import { Change, labelWithUnit, NumberButton, SortHeader } from "./parts.js";
import { ValueLink } from "./Ranking.js";
import { NoData, TileFrame, type TileProps, titleOf } from "./Tile.js";

const TOTAL = t("Total", "合计");

export function ColumnsLeftOut({ count }: { count: number }) {
  const text = t(
    `These are the first ${MOST_COLUMNS} columns. The download has all.`,
    `仅显示前 ${MOST_COLUMNS} 列，完整内容请下载。`,
  );
  return count > MOST_COLUMNS && <p className="quiet small">{text}</p>;
}

export function Pivot(props: TileProps) {
  const { tile, metrics, question } = props;
  const down = [...new Set(tile.by.map((name) => resolved(question, name)))];
  const across = tile.across
    ? [resolved(question, tile.across)].filter((name) => !down.includes(name))
    : [];
  const [limit, showMore] = useLimit(props, 50);
  const isByTime = down.length === 0 || isGrain(down.at(-1) ?? "");
  const ordering = useOrder(
    props,
    [...question.metrics, ...down],
    isByTime ? [] : [`-${question.metrics[0]}`],
  );
  // The rows of a subtotal stay together, whatever they are sorted by.
  const outer = down
    .slice(0, -1)
    .map((name) => (ordering.order.includes(`-${name}`) ? `-${name}` : name));
  const order = [...new Set([...outer, ...ordering.order])];

  const depths = Array.from({ length: down.length + 1 }, (_, at) =>
    down.slice(0, down.length - at),
  );
  const keys = [...depths, ...(across.length > 0 ? depths.map((by) => [...by, ...across]) : [])];
  const splits = keys.map((by, at) => ({
    by: withNames(metrics, by),
    ...(at === 0 ? { order, limit } : {}),
  }));
  const query = useSplits(question, splits);
  const all = { by: withNames(metrics, [...down, ...across]), order };
  return (
    <TileFrame
      of={props}
      warnings={query.data?.[0]?.warnings}
      file={{ path: "/metrics/query", parameters: parametersOf(question, all) }}
    >
      <Loaded query={query} height={220}>
        {(answers) => {
          const { rows = [], more } = answers[0] ?? {};
          const columns = across.length > 0 ? (answers.at(-1)?.rows ?? []) : [];
          const grid = { down, across, rows, ordering, find: finder(keys, answers) };
          return (
            <>
              {rows.length === 0 ? (
                <NoData />
              ) : (
                <Grid {...props} {...grid} columns={columns.slice(0, MOST_COLUMNS)} />
              )}
              <ColumnsLeftOut count={columns.length} />
              {more && showMore}
            </>
          );
        }}
      </Loaded>
    </TileFrame>
  );
}

interface GridProps extends TileProps {
  down: string[];
  /** None or one. */
  across: string[];
  rows: Row[];
  columns: Row[];
  ordering: Ordering;
  find: ReturnType<typeof finder>;
}

function Grid(props: GridProps) {
  const { down, rows } = props;
  return (
    <div className="pivot">
      <TableFrame label={titleOf(props)}>
        <Head {...props} />
        <tbody>{down.length > 0 && <Group {...props} depth={1} />}</tbody>
        <tfoot>
          <tr>
            <th scope="row" colSpan={Math.max(down.length, 1)}>
              {TOTAL}
            </th>
            <Cells {...props} by={[]} row={rows[0] ?? {}} />
          </tr>
        </tfoot>
      </TableFrame>
    </div>
  );
}

function Head({ metrics, down, across: [across], columns, ordering }: GridProps) {
  const site = useSite();
  const sortable = metrics.map((metric) => (
    <SortHeader key={metric.name} name={metric.name} ordering={ordering} isNumber>
      {labelWithUnit(site, metric)}
    </SortHeader>
  ));
  const corner = down.map((name) => (
    <SortHeader key={name} name={name} ordering={ordering} rowSpan={across ? 2 : 1}>
      {nameOf(site, name)}
    </SortHeader>
  ));
  const spanning = (key: string, text: string) => (
    <th key={key} scope="colgroup" className="number" colSpan={metrics.length}>
      {text}
    </th>
  );
  return (
    <thead>
      <tr>
        {down.length > 0 ? corner : <td rowSpan={across ? 2 : 1} />}
        {across ? spanning("", TOTAL) : sortable}
        {across &&
          columns.map((column) =>
            spanning(keyOf([across], column), shownValue(site, column, across)),
          )}
      </tr>
      {across && (
        <tr>
          {sortable}
          {columns.flatMap((column) =>
            metrics.map((metric) => (
              <th key={keyOf([across], column) + metric.name} scope="col" className="number">
                {labelWithUnit(site, metric)}
              </th>
            )),
          )}
        </tr>
      )}
    </thead>
  );
}

/** The rows that agree in the dimensions above `depth`, each group followed by its subtotal. */
function Group({ depth, ...props }: GridProps & { depth: number }) {
  const { down, rows } = props;
  const site = useSite();
  const by = down.slice(0, depth);
  if (depth === down.length) {
    return rows.map((row) => (
      <tr key={keyOf(by, row)}>
        {down.map((name) => (
          <th key={name} scope="row">
            <ValueLink {...props} name={name} row={row} leads={name === down.at(-1)}>
              {shownValue(site, row, name)}
            </ValueLink>
          </th>
        ))}
        <Cells {...props} by={by} row={row} />
      </tr>
    ));
  }
  return groupBy(rows, (row) => keyOf(by, row)).map((members) => (
    <Fragment key={keyOf(by, members[0])}>
      <Group {...props} rows={members} depth={depth + 1} />
      <tr className="subtotal">
        <th scope="row" colSpan={down.length}>
          {by.map((name) => shownValue(site, members[0], name)).join(" · ")} {t("subtotal", "小计")}
        </th>
        <Cells {...props} by={by} row={members[0]} />
      </tr>
    </Fragment>
  ));
}

/** The row's own totals come first, so that they are in sight however many columns follow. */
function Cells({ by, row, ...props }: GridProps & { by: string[]; row: Row }) {
  const { metrics, question, view, across, columns, find } = props;
  function cell(metric: MetricEntry, keys: string[], values: Row) {
    const found = find(keys, values);
    return (
      <td key={keyOf(keys, values) + metric.name} className="number">
        {found && <Change metric={metric} row={found} />}
        {found && (
          <NumberButton
            {...{ metric, view }}
            cell={found[metric.name]}
            question={narrowed(question, keys, values)}
          />
        )}
      </td>
    );
  }
  return [
    ...metrics.map((metric) => cell(metric, by, row)),
    ...columns.flatMap((column) =>
      metrics.map((metric) => cell(metric, [...by, ...across], { ...row, ...column })),
    ),
  ];
}
