import { Link } from "wouter";
import type { Rows } from "../../api/client.js";
import { useApi } from "../../api/hooks.js";
import { Records } from "../../design/Records.js";
import { Loaded, Problems } from "../../design/states.js";
import { Card } from "../../design/surfaces.js";
import type { TableColumn } from "../../design/Table.js";
import { t } from "../../language/language.js";
import { formatNumber, NO_FIGURE } from "../../language/numbers.js";
import { sourceAddress } from "../addresses.js";
import { PACE, useSources } from "../queries.js";

interface Partition {
  source: string;
  topic: string;
  partition: number;
  offset: number;
  /** NULL where the broker does not answer. */
  end: number | null;
  lag: number | null;
}

function figure(value: number | null): string {
  return value === null ? NO_FIGURE : formatNumber(value);
}

const COLUMNS: TableColumn<Partition>[] = [
  {
    title: t("Source", "数据源"),
    cell: ({ source }) => <Link href={sourceAddress(source)}>{source}</Link>,
  },
  { title: t("Topic", "主题"), cell: ({ topic }) => topic },
  { title: t("Partition", "分区"), look: "number", cell: ({ partition }) => partition },
  { title: t("Read up to", "已读位点"), look: "number", cell: ({ offset }) => figure(offset) },
  { title: t("End", "最新位点"), look: "number", cell: ({ end }) => figure(end) },
  { title: t("Lag in messages", "积压消息数"), look: "number", cell: ({ lag }) => figure(lag) },
];

function Lags({ only }: { only: string | undefined }) {
  const query = useApi<Rows<Partition>>("/streams", {}, { refetchInterval: PACE.idle });
  const title = t("Stream lag", "实时流积压");
  return (
    <Card title={title}>
      <Loaded query={query}>
        {({ rows, warnings }) => (
          <>
            <Problems problems={warnings} />
            <Records
              label={title}
              columns={COLUMNS}
              items={rows.filter(({ source }) => only === undefined || source === only)}
              empty={t("No partition has been read yet.", "尚未读取任何分区。")}
            />
          </>
        )}
      </Loaded>
    </Card>
  );
}

/** Nothing unless the source, or without one any source, reads a topic. */
export function Streams({ source }: { source?: string }) {
  const sources = useSources().data?.sources ?? [];
  const feeds = sources
    .filter(({ name }) => source === undefined || name === source)
    .flatMap((one) => one.feeds);
  return feeds.some(({ kind }) => kind === "topic") && <Lags only={source} />;
}
