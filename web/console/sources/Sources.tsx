import { Link } from "wouter";
import type { SourceEntry } from "../../../src/app/console/sources.js";
import type { StatusAnswer } from "../../../src/server/routes/warehouse.js";
import { Records } from "../../design/Records.js";
import { Loaded, Problems } from "../../design/states.js";
import { Card, Page } from "../../design/surfaces.js";
import type { TableColumn } from "../../design/Table.js";
import { t } from "../../language/language.js";
import { NO_FIGURE } from "../../language/numbers.js";
import { formatTime } from "../../language/times.js";
import { sourceAddress } from "../addresses.js";
import { type LedgerLine, useLedger, useSources, useStatus } from "../queries.js";
import { Search, useMatcher } from "../Search.js";
import { State } from "../State.js";
import { tableOf } from "../tables/table-states.js";
import { ledgerColumns } from "./ledger.js";
import { Streams } from "./Streams.js";

function Lines({ lines, items }: { lines: readonly LedgerLine[] } & Pick<StatusAnswer, "items">) {
  const sources = useSources().data?.sources ?? [];
  const entryOf = ({ source }: LedgerLine): SourceEntry | undefined =>
    sources.find(({ name }) => name === source);
  const troubleOf = ({ source }: LedgerLine) =>
    items.find((item) => tableOf(item) === `dwd.${source}`)?.state;
  function stateOf(line: LedgerLine) {
    const state = troubleOf(line) ?? (line.received > 0 && "current");
    return state ? (
      <State state={state} />
    ) : (
      <span className="quiet">{t("No data", "无数据")}</span>
    );
  }
  const columns: TableColumn<LedgerLine>[] = [
    {
      title: t("Source", "数据源"),
      cell: ({ source }) => <Link href={sourceAddress(source)}>{source}</Link>,
    },
    { title: t("State", "状态"), cell: stateOf },
    {
      title: t("Latest batch", "最新批次"),
      cell(line) {
        const at = entryOf(line)?.lastLandedAt;
        return at ? formatTime(at) : NO_FIGURE;
      },
    },
    ...ledgerColumns(lines, (line) => line),
  ];
  const isWell = (line: LedgerLine) => Number(troubleOf(line) === undefined);
  return (
    <Records
      label={t("Ledger", "台账")}
      columns={columns}
      items={lines.toSorted((one, other) => isWell(one) - isWell(other))}
      empty={t("No source matches.", "没有符合条件的数据源。")}
    />
  );
}

export function Sources() {
  const query = useLedger();
  const status = useStatus();
  const matches = useMatcher();
  return (
    <Page
      title={t("Sources", "数据源")}
      note={t(
        "Every row received is in exactly one of the columns that follow.",
        "接收的每一行都归入且仅归入其后的某一列。",
      )}
      actions={<Search label={t("Find a source", "搜索数据源")} />}
    >
      <Problems tone="bad" problems={query.data?.warnings ?? []} />
      <Card>
        <Loaded query={query} height={400}>
          {({ rows }) => (
            <Loaded query={status} height={400}>
              {({ items }) => (
                <Lines lines={rows.filter(({ source }) => matches(source))} items={items} />
              )}
            </Loaded>
          )}
        </Loaded>
      </Card>
      <Streams />
    </Page>
  );
}
