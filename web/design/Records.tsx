import type { ComponentProps } from "react";
import { Table, type TableColumn } from "./Table.js";
import "./records.css";

/** A table of things that are read one by one. On a phone, each row wraps instead of scrolling. */
export function Records<Item>({ columns, ...rest }: ComponentProps<typeof Table<Item>>) {
  const titled = columns.map(
    (column): TableColumn<Item> => ({
      ...column,
      cell: (item) => <div data-title={column.title}>{column.cell(item)}</div>,
    }),
  );
  return (
    <div className="records">
      <Table columns={titled} {...rest} />
    </div>
  );
}
