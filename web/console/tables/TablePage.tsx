import { Inbox, SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { TableDetail } from "../../../src/app/console/table-detail.js";
import { useAddress } from "../../api/address.js";
import { useApi } from "../../api/hooks.js";
import { Tabs } from "../../design/controls.js";
import { Loaded } from "../../design/states.js";
import { Card, Code, Page } from "../../design/surfaces.js";
import { Tallies } from "../../design/Tallies.js";
import { t } from "../../language/language.js";
import { formatNumber, NO_FIGURE } from "../../language/numbers.js";
import { formatTime } from "../../language/times.js";
import { StatusFindings } from "../Attention.js";
import { chosenAmong, consoleAddress, sourceAddress } from "../addresses.js";
import { TableLineage } from "../lineage/LineageView.js";
import { useStatus, useTables } from "../queries.js";
import { NewRun } from "../runs/NewRun.js";
import { lookOf } from "../State.js";
import { Columns, type Known, Sample, TableChecks, TableRuns } from "./parts.js";
import { Rename } from "./Rename.js";
import { KINDS } from "./Tables.js";
import { tableOf } from "./table-states.js";

const TABS = [
  { value: "columns", label: t("Columns", "字段") },
  { value: "sample", label: t("Sample", "样例数据") },
  { value: "checks", label: t("Checks", "质量检查") },
  { value: "runs", label: t("Runs", "运行") },
  { value: "lineage", label: t("Lineage", "血缘") },
  { value: "definition", label: t("Definition", "定义") },
] as const;

function Standing({ table, detail }: Known) {
  const items = useStatus().data?.items.filter((item) => tableOf(item) === table.name);
  const { label, tone } = lookOf(items?.[0]?.state ?? "current");
  const { rows, builtAt } = detail;
  const tallies = [
    { name: t("State", "状态"), value: items ? label : NO_FIGURE, tone: items && tone },
    { name: t("Kind", "类型"), value: KINDS[table.kind] },
    { name: t("Rows", "行数"), value: rows === null ? NO_FIGURE : formatNumber(rows) },
    { name: t("Built", "构建时间"), value: builtAt ? formatTime(builtAt) : NO_FIGURE },
  ];
  // Warnings are those of checks, which have their own tab.
  const troubles = items?.filter(({ state }) => state !== "warning") ?? [];
  return (
    <>
      <Tallies label={t("Summary", "概况")} tallies={tallies} />
      {troubles.length > 0 && (
        <Card>
          <ul className="findings">
            <StatusFindings items={troubles} />
          </ul>
        </Card>
      )}
    </>
  );
}

function Parts({ table, detail }: Known) {
  const address = useAddress();
  const tab = chosenAmong(TABS, address.get("tab"));
  const parts: Record<typeof tab, ReactNode> = {
    columns: <Columns table={table} detail={detail} />,
    sample: <Sample name={table.name} />,
    checks: <TableChecks detail={detail} />,
    runs: <TableRuns table={table} />,
    lineage: <TableLineage table={table} />,
    definition: (
      <>
        <p className="mono quiet">{detail.place.file}</p>
        {detail.sql && <Code>{detail.sql}</Code>}
        {detail.source && (
          <Link href={sourceAddress(detail.source, { tab: "definition" })}>
            {t("The source's columns and feeds", "查看数据源的字段和接入方式")}
          </Link>
        )}
      </>
    ),
  };
  return (
    <Card>
      <Tabs
        label={t("Parts of the table's page", "表的详情")}
        choices={TABS}
        value={tab}
        onChange={(value) => address.set({ tab: value })}
      />
      {parts[tab]}
    </Card>
  );
}

export function TablePage({ name }: { name: string }) {
  const tables = useTables();
  const query = useApi<TableDetail>(`/tables/${encodeURIComponent(name)}`);
  const table = tables.data?.tables.find((one) => one.name === name);
  const source = query.data?.source;
  const sql = `select *\nfrom ${name}\nlimit 100`;
  const actions = table && (
    <>
      {source && (
        <Link className="button" href={sourceAddress(source)}>
          <Inbox aria-hidden />
          {t("Source", "数据源")}
        </Link>
      )}
      <Link className="button" href={consoleAddress("/sql", { sql })}>
        <SquareTerminal aria-hidden />
        {t("Query", "查询")}
      </Link>
      {!source && <Rename name={name} />}
      <NewRun select={`${name}+`} label={t("Build", "构建")} />
    </>
  );
  return (
    <Page title={name} note={table?.description} actions={actions}>
      <Loaded query={query} height={400}>
        {(detail) => (
          <Loaded query={tables} height={400}>
            {() =>
              table && (
                <>
                  <Standing table={table} detail={detail} />
                  <Parts table={table} detail={detail} />
                </>
              )
            }
          </Loaded>
        )}
      </Loaded>
    </Page>
  );
}
