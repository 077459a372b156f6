import { Link } from "wouter";
import type { BatchEntry } from "../../../src/app/console/sources.js";
import { useAddress } from "../../api/address.js";
import type { Parameters } from "../../api/client.js";
import { useApi } from "../../api/hooks.js";
import { Records } from "../../design/Records.js";
import { Failure, Loaded } from "../../design/states.js";
import { Card } from "../../design/surfaces.js";
import type { TableColumn } from "../../design/Table.js";
import { t } from "../../language/language.js";
import { formatTime } from "../../language/times.js";
import { sourceAddress } from "../addresses.js";
import { Finding } from "../Finding.js";
import { Pager } from "../Pager.js";
import { State } from "../State.js";
import { Decisions, type Propose } from "./Decide.js";
import { ledgerColumns } from "./ledger.js";

interface BatchesProps {
  source: string;
  onPropose: Propose;
}

function useBatches(source: string, parameters: Parameters) {
  return useApi<{ batches: BatchEntry[]; more: boolean }>(`/sources/${source}/batches`, parameters);
}

function rejectsAddress(source: string, { id }: BatchEntry): string {
  return sourceAddress(source, { tab: "rejects", batch: id });
}

/** Nothing if none is held. */
export function HeldBatches({ source, onPropose }: BatchesProps) {
  const { data, error } = useBatches(source, { standing: "held" });
  if (!data?.batches.length) {
    return <Failure error={error} />;
  }
  const actionsOf = (batch: BatchEntry) => (
    <>
      {batch.hold?.canAccept && batch.counts.received > 0 && (
        <Link className="button" href={rejectsAddress(source, batch)}>
          {t("See rejects", "查看拒收行")}
        </Link>
      )}
      <Decisions batch={batch} onPropose={onPropose} />
    </>
  );
  return (
    <Card title={t("Held batches", "被拦截的批次")}>
      <ul className="findings">
        {data.batches.map((batch) => (
          <Finding
            key={batch.id}
            state="held"
            title={t(`Batch ${batch.id}`, `批次 ${batch.id}`)}
            problem={batch.hold}
            actions={actionsOf(batch)}
          />
        ))}
      </ul>
    </Card>
  );
}

export function Batches({ source, onPropose }: BatchesProps) {
  const query = useBatches(source, { before: useAddress().get("before") });
  const columnsFor = (batches: readonly BatchEntry[]): TableColumn<BatchEntry>[] => [
    {
      title: t("Batch", "批次"),
      cell: (batch) =>
        batch.counts.rejected > 0 ? (
          <Link href={rejectsAddress(source, batch)} title={t("See rejects", "查看拒收行")}>
            {batch.id}
          </Link>
        ) : (
          batch.id
        ),
    },
    { title: t("State", "状态"), cell: ({ standing }) => <State state={standing} /> },
    {
      title: t("From", "来源"),
      look: "wraps",
      cell: ({ file }) => <span title={file}>{file.replace(`inbox/${source}/`, "")}</span>,
    },
    { title: t("Landed", "接收时间"), cell: ({ landedAt }) => formatTime(landedAt) },
    ...ledgerColumns(batches, ({ counts }) => counts),
    {
      title: t("Actions", "操作"),
      look: "number",
      cell: (batch) => <Decisions batch={batch} look="plain" onPropose={onPropose} />,
    },
  ];
  return (
    <Loaded query={query} height={200}>
      {({ batches, more }) => (
        <>
          <Records
            label={t("Batches", "批次")}
            columns={columnsFor(batches)}
            items={batches}
            empty={t("This source has received nothing yet.", "该数据源尚未接收任何数据。")}
          />
          <Pager last={more ? batches.at(-1)?.id : undefined} />
        </>
      )}
    </Loaded>
  );
}
