// The tabs of a table's page.
import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import type { TableDetail } from "../../../src/app/console/table-detail.js";
import type { RunEntry } from "../../../src/server/routes/runs.js";
import type { CheckEntry, TableEntry } from "../../../src/server/routes/warehouse.js";
import { call, type Rows } from "../../api/client.js";
import { Records } from "../../design/Records.js";
import { Empty, Loaded } from "../../design/states.js";
import { Badge } from "../../design/surfaces.js";
import { RowsTable, Table, type TableColumn } from "../../design/Table.js";
import { t } from "../../language/language.js";
import { formatNumber } from "../../language/numbers.js";
import { formatSpan } from "../../language/times.js";
import { tableAddress } from "../addresses.js";
import { SEVERITIES, stateOfCheck } from "../Checks.js";
import { Finding } from "../Finding.js";
import { sentenceOn } from "../Forecast.js";
import { useChecks, useRuns } from "../queries.js";
import { RUN_COLUMNS } from "../runs/RunTable.js";

const SAMPLE_ROWS = 50;
const RECENT_RUNS = 50;

export function Columns({ table, detail }: { table: TableEntry; detail: TableDetail }) {
  const columns: TableColumn<TableEntry["columns"][number]>[] = [
    {
      title: t("Column", "字段"),
      look: "mono",
      cell: ({ name }) => (
        <Link href={tableAddress(table.name, { tab: "lineage", column: name })}>{name}</Link>
      ),
    },
    { title: t("Type", "类型"), look: "mono", cell: ({ type }) => type.toLowerCase() },
    {
      title: t("Role", "用途"),
      cell: ({ name }) => (
        <span className="row">
          {table.key.includes(name) && <Badge tone="info">{t("Key", "主键")}</Badge>}
          {detail.slice.includes(name) && <Badge>{t("Slice", "分片")}</Badge>}
        </span>
      ),
    },
  ];
  return (
    <Table
      label={t("Columns", "字段")}
      columns={columns}
      items={table.columns}
      empty={t("It has not been built yet.", "该表尚未构建。")}
    />
  );
}

export function Sample({ name }: { name: string }) {
  const body = { sql: `select * from ${name} limit ${SAMPLE_ROWS}` };
  const query = useQuery({
    queryKey: ["sample", name],
    queryFn: ({ signal }) => call<Rows>("/sql", { method: "POST", body, signal }),
    // Each reading is audited, so it is not repeated on each publish.
    staleTime: "static",
    gcTime: 0,
  });
  return (
    <Loaded query={query} height={300}>
      {(rows) => <RowsTable label={t("Sample", "样例数据")} rows={rows} />}
    </Loaded>
  );
}

/** A forecast has something to say even when it passes. */
function noteOf(result: CheckEntry | undefined) {
  return result?.forecast ? { cause: sentenceOn(result.forecast), remedy: "" } : undefined;
}

export function TableChecks({ detail }: { detail: TableDetail }) {
  const query = useChecks();
  if (detail.checks.length === 0) {
    return <Empty>{t("This table has no checks.", "该表没有质量检查。")}</Empty>;
  }
  return (
    <Loaded query={query}>
      {({ checks }) => (
        <ul className="findings">
          {detail.checks.map(({ name, severity }) => {
            const result = checks.find((one) => one.table === detail.name && one.name === name);
            return (
              <Finding
                key={name}
                state={result ? stateOfCheck(result) : "waiting"}
                title={name}
                problem={result?.finding ?? noteOf(result)}
                actions={<span className="quiet">{SEVERITIES[severity]}</span>}
              />
            );
          })}
        </ul>
      )}
    </Loaded>
  );
}

export function TableRuns({ table }: { table: TableEntry }) {
  const query = useRuns({ limit: RECENT_RUNS });
  const stepOf = ({ steps }: RunEntry) =>
    steps.find(({ kind, name }) => kind === "table" && name === table.name);
  const columns: TableColumn<RunEntry>[] = [
    ...RUN_COLUMNS,
    {
      title: table.kind === "source" ? t("Rows read", "读取行数") : t("Slices", "分片数"),
      look: "number",
      cell: (run) => formatNumber(stepOf(run)?.count ?? 0),
    },
    {
      title: t("This table took", "本表耗时"),
      look: "number",
      cell: (run) => formatSpan(stepOf(run)?.seconds ?? 0),
    },
  ];
  const empty =
    table.kind === "view"
      ? t("A view stores nothing, so runs do not build it.", "视图不存储数据，无需构建。")
      : t(
          `None of the latest ${RECENT_RUNS} runs has built it.`,
          `最近 ${RECENT_RUNS} 次运行均未构建该表。`,
        );
  return (
    <Loaded query={query}>
      {({ runs }) => (
        <Records
          label={t("Runs", "运行")}
          columns={columns}
          items={runs.filter(stepOf)}
          empty={empty}
        />
      )}
    </Loaded>
  );
}

export interface Known {
  table: TableEntry;
  detail: TableDetail;
}
