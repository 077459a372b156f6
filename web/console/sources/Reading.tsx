// How a file would be read, and what loading it would do.
import type { FilePreview } from "../../../src/app/console/preview-file.js";
import type { SourceEntry } from "../../../src/app/console/sources.js";
import type { Problem } from "../../../src/support/problem.js";
import { Records } from "../../design/Records.js";
import { Notice, Problems } from "../../design/states.js";
import { Badge } from "../../design/surfaces.js";
import { RowsTable, type TableColumn } from "../../design/Table.js";
import { t } from "../../language/language.js";
import { asRows } from "../Finding.js";
import { countOfRows, worded, wordedProblem } from "../wording.js";
import { declaredColumns } from "./Definition.js";
import { Ledger } from "./ledger.js";
import { Reasons, type RejectedRow, RejectedRows } from "./reject-tables.js";

type Column = FilePreview["columns"][number];

const SHOWN_ROWS = 10;

function originOf({ header, select, required }: Column) {
  if (select !== null) {
    return <code>{select}</code>;
  }
  return header ?? <Badge tone={required ? "bad" : "neutral"}>{t("Absent", "文件中没有")}</Badge>;
}

function Hold({ hold }: { hold: Problem & { canAccept: boolean } }) {
  const verdict = hold.canAccept
    ? t("It would be held until it is accepted.", "加载后会被拦截，放行后才会发布。")
    : t("It cannot be read as it is.", "该文件目前无法读取。");
  return (
    <Notice tone={hold.canAccept ? "warning" : "bad"}>
      <b>{verdict}</b> {worded(hold.cause)} {!hold.canAccept && worded(hold.remedy)}
    </Notice>
  );
}

function Consequences({ repeats, replaces, mode, hold, warnings }: FilePreview) {
  if (repeats) {
    const { id, file } = repeats;
    return (
      <Notice>
        {t(
          `It repeats batch ${id} (${file}), so there is nothing to load.`,
          `内容与批次 ${id}（${file}）相同，无需加载。`,
        )}
      </Notice>
    );
  }
  return (
    <>
      {hold && <Hold hold={hold} />}
      {replaces.map(({ id, file }) => (
        <Notice key={id}>
          {t(`It takes the place of batch ${id} (${file}).`, `它将替换批次 ${id}（${file}）。`)}
        </Notice>
      ))}
      {mode === "snapshot" && (
        <Notice tone="warning">
          {t(
            "This feed takes snapshots: rows that the file no longer has are deleted.",
            "该接入方式为全量快照：文件中不再出现的行将被删除。",
          )}
        </Notice>
      )}
      <Problems problems={warnings.map(wordedProblem)} />
    </>
  );
}

export function Reading({ source, preview }: { source: SourceEntry; preview: FilePreview }) {
  const { counts, columns, sample, reasons, rejects, parts, hold } = preview;
  const isReadable = hold?.canAccept !== false;
  const mapping: TableColumn<Column>[] = [
    { title: t("In the file", "文件中的列"), cell: originOf },
    ...declaredColumns(source.key),
  ];
  const rows = asRows({ ...sample, rows: sample.rows.slice(0, SHOWN_ROWS) });
  const rejected = rejects.rows.slice(0, SHOWN_ROWS) as RejectedRow[];
  return (
    <>
      <Consequences {...preview} />
      {isReadable && <Ledger counts={counts} />}
      <p className="quiet small">
        {parts.length > 1 &&
          parts.map((part) => `${part.origin}: ${countOfRows(part.rows)}. `).join("")}
        {t(
          "Nothing is stored yet. The file is judged by itself, not against rows that are already here.",
          "尚未写入任何数据。以上仅针对文件本身，未与已有数据比对。",
        )}
      </p>
      {rows.rows.length > 0 && (
        <>
          <h3>{t("First rows, as they would be stored", "入库后的前几行")}</h3>
          <RowsTable label={t("First rows", "前几行")} rows={rows} />
        </>
      )}
      {reasons.length > 0 && (
        <>
          <h3>{t("What would be rejected", "将被拒收的行")}</h3>
          <Reasons reasons={reasons} />
          <RejectedRows rows={rejected} />
        </>
      )}
      <h3>{t("Columns", "字段对应")}</h3>
      <Records label={t("Columns", "字段对应")} columns={mapping} items={columns} />
    </>
  );
}
