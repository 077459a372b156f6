import type { ReactNode } from "react";
import type { Described, Lineage, Related } from "../../../src/catalog/lineage/lineage.js";
import type { TableEntry } from "../../../src/server/routes/warehouse.js";
import { useAddress } from "../../api/address.js";
import { useApi } from "../../api/hooks.js";
import { Segments, Select } from "../../design/controls.js";
import { Records } from "../../design/Records.js";
import { Loaded, Problems } from "../../design/states.js";
import { Badge, type Tone } from "../../design/surfaces.js";
import type { TableColumn } from "../../design/Table.js";
import { t } from "../../language/language.js";
import { formatNumber } from "../../language/numbers.js";
import { chosenAmong } from "../addresses.js";
import { useStatus, useTables } from "../queries.js";
import { Graph } from "../tables/Graph.js";
import { statesOfTables } from "../tables/table-states.js";
import { ASSET_KINDS, AssetLink, lineageAddress, USES } from "./assets.js";
import { boxesOf, boxOf } from "./boxes.js";

const MOST_LISTED = 300;

const FOLLOWED = [
  { value: "all", label: t("All uses", "全部用途") },
  { value: "values", label: t("Values only", "仅取值") },
] as const;

const REACHES = [
  { value: "", label: t("To the ends", "全部层级") },
  { value: "1", label: t("One step", "一级") },
  { value: "2", label: t("Two steps", "两级") },
] as const;

const SIDES = [
  {
    direction: "upstream",
    title: t("Comes from", "上游"),
    empty: t("Nothing goes into it.", "没有上游。"),
  },
  {
    direction: "downstream",
    title: t("Goes into", "下游"),
    empty: t("Nothing is made from it.", "没有下游。"),
  },
];

const TONES: Record<string, Tone> = { value: "info", unknown: "warning" };

const LEGEND = t(
  "A solid line carries values. A dashed one only joins, filters or the like.",
  "实线表示取值，虚线表示仅用于关联、过滤等。",
);

interface DrawnProps {
  lineage: Lineage;
  addressOf(asset: Described): string;
}

function LineageGraph({ lineage, addressOf }: DrawnProps) {
  const tables = useTables().data?.tables ?? [];
  const status = useStatus().data;
  const kinds = new Map(tables.map(({ name, kind }) => [name, kind]));
  const { boxes, left } = boxesOf(lineage, { kinds, addressOf });
  const count = formatNumber(left);
  return (
    <>
      <Graph
        tables={boxes}
        states={status && statesOfTables(tables, status)}
        marked={[boxOf(lineage.subject)]}
      />
      <p className="quiet small">
        {LEGEND}{" "}
        {left > 0 && t(`The farthest ${count} are not drawn.`, `最远的 ${count} 项未画出。`)}
      </p>
    </>
  );
}

function Sides({ lineage, addressOf }: DrawnProps) {
  const columns: TableColumn<Related>[] = [
    { title: t("Name", "名称"), cell: (one) => <AssetLink asset={one} href={addressOf(one)} /> },
    { title: t("Kind", "类型"), cell: ({ kind }) => ASSET_KINDS[kind] },
    {
      title: t("Used as", "用途"),
      cell: ({ uses }) =>
        uses.map((use) => (
          <Badge key={use} tone={TONES[use] ?? "neutral"}>
            {USES[use]}
          </Badge>
        )),
    },
    { title: t("Steps", "层级"), look: "number", cell: ({ steps }) => steps },
  ];
  return SIDES.map(({ direction, title, empty }) => {
    const all = lineage.related.filter((one) => one.direction === direction);
    return (
      <section key={direction} className="stack">
        <h2>
          {title} · {formatNumber(all.length)}
        </h2>
        <Records label={title} columns={columns} items={all.slice(0, MOST_LISTED)} empty={empty} />
        {all.length > MOST_LISTED && (
          <p className="quiet small">
            {t(
              `These are the first ${MOST_LISTED}. "tallyhouse lineage" lists all.`,
              `仅列出前 ${MOST_LISTED} 项。完整列表请用 tallyhouse lineage 命令。`,
            )}
          </p>
        )}
      </section>
    );
  });
}

/** `children` are further controls. */
export function LineageView({ name, children }: { name: string; children?: ReactNode }) {
  const address = useAddress();
  const follow = chosenAmong(FOLLOWED, address.get("follow"));
  const steps = chosenAmong(REACHES, address.get("steps"));
  const view = { follow: address.get("follow"), steps: steps || undefined };
  const query = useApi<Lineage>("/lineage", {
    name,
    values: follow === "values",
    steps: view.steps,
  });
  const addressOf = (asset: Described) => lineageAddress(asset, view);
  return (
    <>
      <div className="row">
        {children}
        <Select
          label={t("How far", "层级")}
          choices={REACHES}
          value={steps}
          onChange={(value) => address.set({ steps: value || undefined })}
        />
        <Segments
          label={t("What to follow", "追踪范围")}
          choices={FOLLOWED}
          value={follow}
          onChange={(value) => address.set({ follow: value })}
        />
      </div>
      <Loaded query={query} height={400}>
        {(lineage) => (
          <>
            <Problems problems={lineage.doubts} />
            <LineageGraph lineage={lineage} addressOf={addressOf} />
            <Sides lineage={lineage} addressOf={addressOf} />
          </>
        )}
      </Loaded>
    </>
  );
}

export function TableLineage({ table }: { table: TableEntry }) {
  const address = useAddress();
  const column = address.get("column")?.toLowerCase();
  // A table that is not built yet has no columns to choose from.
  const names = new Set([...table.columns.map(({ name }) => name.toLowerCase()), column ?? ""]);
  const choices = [...names].filter(Boolean).map((name) => ({ value: name, label: name }));
  return (
    <LineageView name={column ? `${table.name}.${column}` : table.name}>
      <Select
        label={t("Column", "字段")}
        choices={[{ value: "", label: t("The whole table", "整张表") }, ...choices]}
        value={column ?? ""}
        onChange={(value) => address.set({ column: value || undefined })}
      />
    </LineageView>
  );
}
