import { Link } from "wouter";
import type { TableEntry } from "../../../src/server/routes/warehouse.js";
import { unique } from "../../../src/support/collections.js";
import { useAddress } from "../../api/address.js";
import { Segments, Select } from "../../design/controls.js";
import { Records } from "../../design/Records.js";
import { Empty, Failure, Loaded } from "../../design/states.js";
import { Card, Page } from "../../design/surfaces.js";
import type { TableColumn } from "../../design/Table.js";
import { t } from "../../language/language.js";
import { chosenAmong, tableAddress } from "../addresses.js";
import { useStatus, useTables } from "../queries.js";
import { Search, useMatcher } from "../Search.js";
import { lookOf, State } from "../State.js";
import { Graph } from "./Graph.js";
import { lineageOf } from "./layout.js";
import { statesOfTables } from "./table-states.js";

export const KINDS: Record<TableEntry["kind"], string> = {
  source: t("Source", "数据源表"),
  history: t("History", "历史拉链表"),
  rejected: t("Rejected rows", "拒收行表"),
  table: t("Table", "表"),
  view: t("View", "视图"),
};

const VIEWS = [
  { value: "graph", label: t("Graph", "血缘图") },
  { value: "list", label: t("List", "列表") },
] as const;

const NONE = t("No table matches.", "没有符合条件的表。");

type States = ReadonlyMap<string, string> | undefined;

function List({ tables, states }: { tables: readonly TableEntry[]; states: States }) {
  const columns: TableColumn<TableEntry>[] = [
    {
      title: t("Table", "表名"),
      cell: ({ name }) => <Link href={tableAddress(name)}>{name}</Link>,
    },
    {
      title: t("State", "状态"),
      cell: ({ name }) => states && <State state={states.get(name) ?? ""} />,
    },
    { title: t("Kind", "类型"), cell: ({ kind }) => KINDS[kind] },
    { title: t("Description", "说明"), look: "wraps", cell: ({ description }) => description },
  ];
  const sorted = tables.toSorted((one, other) => one.name.localeCompare(other.name));
  return <Records label={t("Tables", "数据表")} columns={columns} items={sorted} empty={NONE} />;
}

interface FoundProps {
  all: readonly TableEntry[];
  found: readonly TableEntry[];
  states: States;
}

function FoundInGraph({ all, found, states }: FoundProps) {
  if (found.length === 0) {
    return <Empty>{NONE}</Empty>;
  }
  const names = found.map(({ name }) => name);
  const lineage = lineageOf(all, names);
  const shown = all.filter(({ name }) => lineage.has(name));
  return (
    <>
      <Graph
        tables={shown.map((table) => ({ ...table, href: tableAddress(table.name) }))}
        states={states}
        marked={names.length < lineage.size ? names : []}
      />
      <p className="quiet small">
        {t(
          "Point at a table to follow its lineage. Views are dashed.",
          "指向某张表可查看其上下游。虚线框为视图。",
        )}
      </p>
    </>
  );
}

export function Tables() {
  const address = useAddress();
  const matches = useMatcher();
  const query = useTables();
  const status = useStatus();
  const all = query.data?.tables ?? [];
  const states = status.data && statesOfTables(all, status.data);
  const view = chosenAmong(VIEWS, address.get("view"));
  const wanted = address.get("state");
  const found = all.filter(
    ({ name, columns }) =>
      matches(name, ...columns.map((column) => column.name)) &&
      (wanted === undefined || states?.get(name) === wanted),
  );
  const present = [...(states?.values() ?? [])];
  const choices = unique([...present, ...(wanted ? [wanted] : [])]).map((value) => ({
    value,
    label: `${lookOf(value).label} · ${present.filter((state) => state === value).length}`,
  }));
  const actions = (
    <>
      <Search label={t("Find a table or column", "搜索表或字段")} />
      <Select
        label={t("State", "状态")}
        choices={[{ value: "", label: t("Any state", "全部状态") }, ...choices]}
        value={wanted ?? ""}
        onChange={(state) => address.set({ state: state || undefined })}
      />
      <Segments
        label={t("View", "视图")}
        choices={VIEWS}
        value={view}
        onChange={(value) => address.set({ view: value })}
      />
    </>
  );
  return (
    <Page title={t("Tables", "数据表")} actions={actions}>
      <Failure error={query.error ? null : status.error} />
      <Card>
        <Loaded query={query} height={500}>
          {() =>
            view === "list" ? (
              <List tables={found} states={states} />
            ) : (
              <FoundInGraph all={all} found={found} states={states} />
            )
          }
        </Loaded>
      </Card>
    </Page>
  );
}
