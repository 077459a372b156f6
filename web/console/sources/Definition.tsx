import type { DeclaredColumn, SourceEntry } from "../../../src/app/console/sources.js";
import { Records } from "../../design/Records.js";
import { Badge } from "../../design/surfaces.js";
import type { TableColumn } from "../../design/Table.js";
import { t } from "../../language/language.js";

type Feed = SourceEntry["feeds"][number];

const KINDS: Record<Feed["kind"], string> = {
  files: t("Files", "文件"),
  topic: "Kafka",
  api: "API",
  load: t("HTTP loads", "HTTP 写入"),
  table: t("Database", "数据库"),
};

const MODES = { append: t("Adds rows", "增量追加"), snapshot: t("Snapshots", "全量快照") };

const HIDINGS = {
  mask: t("Masked", "已掩码"),
  hash: t("Hashed", "已哈希"),
  drop: t("Dropped", "不存储"),
};

const FEED_COLUMNS: TableColumn<Feed>[] = [
  { title: t("Feed", "接入方式"), look: "mono", cell: ({ id }) => id },
  { title: t("Kind", "类型"), cell: ({ kind }) => KINDS[kind] },
  { title: t("Mode", "模式"), cell: ({ mode }) => MODES[mode] },
];

export function declaredColumns(key: readonly string[]): TableColumn<DeclaredColumn>[] {
  const rulesOf = ({ name, required, personal, map }: DeclaredColumn) => (
    <>
      {key.includes(name) && <Badge tone="info">{t("Key", "主键")}</Badge>}
      {required && !key.includes(name) && <Badge>{t("Required", "必填")}</Badge>}
      {personal && <Badge tone="warning">{HIDINGS[personal]}</Badge>}
      {map && <Badge>maps/{map}.csv</Badge>}
    </>
  );
  return [
    { title: t("Column", "字段"), look: "mono", cell: ({ name }) => name },
    { title: t("Type", "类型"), look: "mono", cell: ({ type }) => type.toLowerCase() },
    { title: t("Rules", "规则"), cell: rulesOf },
  ];
}

export function Definition({ source }: { source: SourceEntry }) {
  return (
    <>
      <Records label={t("Feeds", "接入方式")} columns={FEED_COLUMNS} items={source.feeds} />
      <Records
        label={t("Columns", "字段")}
        columns={declaredColumns(source.key)}
        items={source.columns}
      />
    </>
  );
}
