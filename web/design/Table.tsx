import type { ReactNode } from "react";
import { isNumeric } from "../../src/sql/types.js";
import type { Cell, Row, Rows } from "../api/client.js";
import { t } from "../language/language.js";
import { NO_FIGURE } from "../language/numbers.js";
import { Empty } from "./states.js";
import "./table.css";

export interface TableColumn<Item> {
  title: string;
  cell(item: Item): ReactNode;
  /** Numbers stand to the right, and long text wraps. */
  look?: "number" | "wraps" | "mono" | undefined;
}

interface ScrollerProps {
  /** For a screen reader. */
  label: string;
  children: ReactNode;
}

/** A table that scrolls within its place. `--most-height` limits it. */
export function TableFrame({ label, children }: ScrollerProps) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take the keyboard.
    <div className="scroller" tabIndex={0}>
      <table className="table" aria-label={label}>
        {children}
      </table>
    </div>
  );
}

interface TableProps<Item> {
  label: string;
  columns: readonly TableColumn<Item>[];
  items: readonly Item[];
  /** Said in place of a table without rows. */
  empty?: ReactNode;
}

export function Table<Item>({ label, columns, items, empty }: TableProps<Item>) {
  if (items.length === 0) {
    return <Empty>{empty ?? t("No rows", "暂无数据")}</Empty>;
  }
  // biome-ignore-start lint/suspicious/noArrayIndexKey: neither rows nor titles need differ.
  return (
    <TableFrame label={label}>
      <thead>
        <tr>
          {columns.map(({ title, look }, at) => (
            <th key={at} scope="col" className={look === "number" ? look : undefined}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {items.map((item, line) => (
          <tr key={line}>
            {columns.map(({ cell, look }, at) => (
              <td key={at} className={look}>
                {cell(item)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </TableFrame>
  );
  // biome-ignore-end lint/suspicious/noArrayIndexKey: neither rows nor titles need differ.
}

export function plainCell(value: Cell | undefined): ReactNode {
  if (value === null || value === undefined) {
    return <span className="quiet">{NO_FIGURE}</span>;
  }
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** Rows just as the server gave them, under their columns' own names. */
export function RowsTable({ rows, ...rest }: { rows: Rows; label: string; empty?: ReactNode }) {
  const columns = rows.columns.map(
    (column): TableColumn<Row> => ({
      title: column.name,
      cell: (row) => plainCell(row[column.name]),
      look: isNumeric(column.kind) ? "number" : undefined,
    }),
  );
  return <Table columns={columns} items={rows.rows} {...rest} />;
}
