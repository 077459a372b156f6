// The rows behind a metric, as a table or as a trail.
import type { ReactNode } from "react";
import { type Column, isNumeric } from "../../../src/sql/types.js";
import type { Cell, Rows } from "../../api/client.js";
import { useApi } from "../../api/hooks.js";
import { type Site, useSite } from "../../api/site.js";
import { Empty, Loaded } from "../../design/states.js";
import { Facts } from "../../design/surfaces.js";
import { TableFrame } from "../../design/Table.js";
import { formatFigure, isFigure } from "../../language/figures.js";
import { t } from "../../language/language.js";
import { formatNumber, NO_FIGURE } from "../../language/numbers.js";
import { nameOf, periodName, valueName } from "../../language/terms.js";
import { formatTime } from "../../language/times.js";
import { rangeParameters } from "../asking.js";
import { useLimit, useOrder } from "./choices.js";
import { SortHeader } from "./parts.js";
import { ValueLink } from "./Ranking.js";
import { NoData, TileFrame, type TileProps, titleOf } from "./Tile.js";

export function useList(props: TileProps, usualLimit: number) {
  const { board, tile, question } = props;
  const [limit, showMore] = useLimit(props, usualLimit);
  const ordering = useOrder(props, tile.columns, []);
  const path = `/boards/${encodeURIComponent(board)}/lists/${tile.number}`;
  const parameters = { ...rangeParameters(question), order: ordering.order, limit };
  return { query: useApi<Rows>(path, parameters), file: { path, parameters }, ordering, showMore };
}

function isAmount({ name, kind }: Column): boolean {
  return isNumeric(kind) && !/(^|_)(id|no|year)$/.test(name);
}

function shownCell(site: Site, column: Column, cell: Cell | undefined): string {
  if (cell === null || cell === undefined) {
    return NO_FIGURE;
  }
  if (column.kind === "timestamp" || column.kind === "date") {
    const text = String(cell);
    const isThisYear = text.slice(0, 4) === site.clock?.slice(0, 4);
    const day = periodName("day", text.slice(0, 10));
    const time = isThisYear ? formatTime(text) : `${day} ${text.slice(11, 16)}`;
    return column.kind === "date" ? day : time;
  }
  if (column.kind === "decimal" && isFigure(cell)) {
    // As many decimals in each row as the column has.
    const decimals = Math.min(String(cell).split(".")[1]?.length ?? 0, 2);
    return formatNumber(cell, { minimumFractionDigits: decimals, maximumFractionDigits: 3 });
  }
  return isAmount(column)
    ? formatFigure(site, { unit: undefined }, cell)
    : valueName(site, column.name, cell);
}

function RowsTile({
  of,
  list,
  empty,
  children,
}: {
  of: TileProps;
  list: ReturnType<typeof useList>;
  empty: ReactNode;
  children(answer: Rows): ReactNode;
}) {
  return (
    <TileFrame of={of} warnings={list.query.data?.warnings} file={list.file}>
      <Loaded query={list.query} height={220}>
        {(answer) => (
          <>
            {answer.rows.length === 0 ? empty : children(answer)}
            {answer.more && list.showMore}
          </>
        )}
      </Loaded>
    </TileFrame>
  );
}

// biome-ignore-start lint/suspicious/noArrayIndexKey: two rows of a list may be alike.
export function List(props: TileProps) {
  const site = useSite();
  const list = useList(props, 10);
  const { subject } = site.boards.find(({ name }) => name === props.tile.opens) ?? {};
  const isOfNow = !props.metrics.some(({ takesRange }) => takesRange);
  const none = isOfNow ? t("None at present", "当前没有记录") : t("None", "没有记录");
  const empty = props.question.period.from ? <NoData /> : <Empty>{none}</Empty>;
  if (props.tile.limit === 1) {
    return (
      <RowsTile of={props} list={{ ...list, showMore: null }} empty={empty}>
        {({ columns, rows: [row] }) => (
          <Facts
            facts={columns.map((column) => [
              nameOf(site, column.name),
              shownCell(site, column, row?.[column.name]),
            ])}
          />
        )}
      </RowsTile>
    );
  }
  return (
    <RowsTile of={props} list={list} empty={empty}>
      {({ columns, rows }) => (
        <TableFrame label={titleOf(props)}>
          <thead>
            <tr>
              {columns.map((column) => (
                <SortHeader
                  key={column.name}
                  name={column.name}
                  ordering={list.ordering}
                  isNumber={isAmount(column)}
                >
                  {nameOf(site, column.name)}
                </SortHeader>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, at) => (
              <tr key={at}>
                {columns.map((column) => {
                  const { name } = column;
                  const text = shownCell(site, column, row[name]);
                  return (
                    <td key={name} className={isAmount(column) ? "number" : undefined}>
                      {name === subject && row[name] !== null ? (
                        <ValueLink {...props} name={name} row={row} leads>
                          {text}
                        </ValueLink>
                      ) : (
                        text
                      )}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </TableFrame>
      )}
    </RowsTile>
  );
}

/** Its first column says when, its second what, and the others more about it. */
export function Timeline(props: TileProps) {
  const site = useSite();
  const list = useList(props, 200);
  const empty = (
    <Empty>
      {t("Nothing is known of this. Check the spelling.", "没有相关记录，请检查输入是否正确。")}
    </Empty>
  );
  return (
    <RowsTile of={props} list={list} empty={empty}>
      {({ columns: [when, what, ...others], rows }) => (
        <ol className="trail">
          {rows.map((row, at) => (
            <li key={at}>
              <span className="quiet">{when && shownCell(site, when, row[when.name])}</span>
              <div>
                <strong>{what && shownCell(site, what, row[what.name])}</strong>
                <p>
                  {others
                    .filter(({ name }) => row[name] !== null)
                    .map((column) => (
                      <span key={column.name}>
                        <span className="quiet">{nameOf(site, column.name)}</span>{" "}
                        {shownCell(site, column, row[column.name])}
                      </span>
                    ))}
                </p>
              </div>
            </li>
          ))}
        </ol>
      )}
    </RowsTile>
  );
}
// biome-ignore-end lint/suspicious/noArrayIndexKey: two rows of a list may be alike.
