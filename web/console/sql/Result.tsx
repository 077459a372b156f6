import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { download, type Rows } from "../../api/client.js";
import { Button } from "../../design/controls.js";
import { Failure } from "../../design/states.js";
import { Card } from "../../design/surfaces.js";
import { RowsTable } from "../../design/Table.js";
import { t } from "../../language/language.js";
import { formatSpan } from "../../language/times.js";
import { countOfRows } from "../wording.js";

export interface Answer {
  sql: string;
  rows: Rows;
  seconds: number;
}

const FORMATS = { csv: "CSV", xlsx: "Excel" };

export function Result({ sql, rows, seconds }: Answer) {
  const save = useMutation({
    mutationFn: (format: string) =>
      download("/sql", `query.${format}`, { method: "POST", body: { sql, format } }),
  });
  const count = countOfRows(rows.rows.length);
  const extent = rows.more
    ? t(`The first ${count}; a download has all`, `前 ${count}，下载可得全部`)
    : count;
  const actions = Object.entries(FORMATS).map(([format, label]) => (
    <Button
      key={format}
      icon={Download}
      disabled={save.isPending}
      onClick={() => save.mutate(format)}
    >
      {label}
    </Button>
  ));
  const title = (
    <span role="status">
      {extent} <span className="quiet">· {formatSpan(seconds)}</span>
    </span>
  );
  return (
    <Card className="sql-result" title={title} actions={actions}>
      <Failure error={save.error} />
      <RowsTable label={t("Result", "查询结果")} rows={rows} />
    </Card>
  );
}
