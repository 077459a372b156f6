// Rejected rows and their reasons, of a source or of a previewed file.
import type { ReactNode } from "react";
import type { Rejections } from "../../../src/app/console/rejections.js";
import type { Reject } from "../../../src/warehouse/batches.js";
import { Records } from "../../design/Records.js";
import { plainCell, type TableColumn } from "../../design/Table.js";
import { t } from "../../language/language.js";
import { formatNumber, NO_FIGURE } from "../../language/numbers.js";
import { worded } from "../wording.js";

export type RejectedRow = Omit<Reject, "source" | "batch">;

type Reason = Rejections["reasons"][number];
type Code = Rejections["unmapped"][number];

/** None if the row could not be cut into values. */
function valuesOf(raw: string): [string, string | null][] | undefined {
  try {
    const values: unknown = JSON.parse(raw);
    const entries = values && typeof values === "object" ? Object.entries(values) : [];
    const isFlat = entries.every(([, value]) => value === null || typeof value === "string");
    return entries.length > 0 && isFlat ? entries : undefined;
  } catch {
    return undefined;
  }
}

function RawRow({ raw, column, reason }: RejectedRow) {
  const values = valuesOf(raw);
  if (!values) {
    return <code>{raw}</code>;
  }
  // The file may have its own name for the column, but the reason quotes the value.
  const isAtFault = (header: string, value: string | null) =>
    header === column || (value !== null && reason.includes(`"${value}"`));
  return (
    <div className="raw-row">
      {values.map(([header, value]) => (
        <span key={header}>
          <span className="quiet">{header}</span>{" "}
          {isAtFault(header, value) ? <mark>{value ?? NO_FIGURE}</mark> : plainCell(value)}
        </span>
      ))}
    </div>
  );
}

const ROW_COLUMNS: TableColumn<RejectedRow>[] = [
  {
    title: t("Reason and place", "原因及位置"),
    look: "wraps",
    cell: ({ column, reason, origin, line }) => (
      <>
        <p>
          {column && <b>{column}: </b>}
          {worded(reason)}
        </p>
        <p className="quiet small">
          {origin}:{line}
        </p>
      </>
    ),
  },
  { title: t("As received", "原始内容"), look: "wraps", cell: (row) => <RawRow {...row} /> },
];

export function RejectedRows({ rows }: { rows: readonly RejectedRow[] }) {
  return (
    <div className="rejected-rows">
      <Records
        label={t("Rejected rows", "拒收行")}
        columns={ROW_COLUMNS}
        items={rows}
        empty={t("No rejected rows.", "没有拒收的行。")}
      />
    </div>
  );
}

const ROWS = {
  title: t("Rows", "行数"),
  look: "number",
  cell: ({ rows }: { rows: number }) => formatNumber(rows),
} as const;

interface ReasonsProps {
  reasons: readonly Reason[];
  columnAs?: (column: string) => ReactNode;
}

export function Reasons({ reasons, columnAs = (column) => column }: ReasonsProps) {
  const columns: TableColumn<Reason>[] = [
    { title: t("Column", "字段"), cell: ({ column }) => (column ? columnAs(column) : NO_FIGURE) },
    { title: t("Reason", "原因"), look: "wraps", cell: ({ reason }) => worded(reason) },
    ROWS,
  ];
  return <Records label={t("Reasons", "拒收原因")} columns={columns} items={reasons} />;
}

const CODE_COLUMNS: TableColumn<Code>[] = [
  { title: t("Code", "编码"), look: "mono", cell: ({ code }) => code },
  { title: t("Column", "字段"), cell: ({ column }) => column },
  { title: t("Missing from", "映射表"), cell: ({ map }) => map },
  ROWS,
];

export function UnmappedCodes({ codes }: { codes: readonly Code[] }) {
  return (
    <>
      <Records
        label={t("Unmapped codes", "未映射编码")}
        columns={CODE_COLUMNS}
        items={codes}
        empty={t("No row is rejected for its code.", "没有因编码未映射而拒收的行。")}
      />
      {codes.length > 0 && (
        <p className="quiet">
          {t(
            "Add a code to its map, and the next run takes its rows. Nothing need be sent again.",
            "把编码补入映射表后，下次运行即可接收这些行，无需重新发送。",
          )}
        </p>
      )}
    </>
  );
}
