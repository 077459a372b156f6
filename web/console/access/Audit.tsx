import { keepPreviousData } from "@tanstack/react-query";
import { X } from "lucide-react";
import { Link } from "wouter";
import type { AuditLine } from "../../../src/server/routes/access.js";
import { useAddress } from "../../api/address.js";
import { useApi } from "../../api/hooks.js";
import { Button } from "../../design/controls.js";
import { Records } from "../../design/Records.js";
import { Loaded } from "../../design/states.js";
import { Card } from "../../design/surfaces.js";
import type { TableColumn } from "../../design/Table.js";
import { t } from "../../language/language.js";
import { NO_FIGURE } from "../../language/numbers.js";
import { consoleAddress } from "../addresses.js";
import { State } from "../State.js";

const PAGE = 100;
const SHORT_DETAIL = 160;

function detailOf({ detail }: AuditLine) {
  if (detail.length <= SHORT_DETAIL) {
    return <code>{detail}</code>;
  }
  return (
    <details className="mono">
      <summary>{detail.slice(0, SHORT_DETAIL / 2)}…</summary>
      {detail}
    </details>
  );
}

const COLUMNS: TableColumn<AuditLine>[] = [
  { title: t("Time", "时间"), cell: ({ at }) => at },
  {
    title: t("Who", "操作者"),
    cell: ({ who }) =>
      who ? <Link href={consoleAddress("/access", { tab: "audit", who })}>{who}</Link> : NO_FIGURE,
  },
  { title: t("Action", "操作"), cell: ({ action }) => action },
  { title: t("Outcome", "结果"), cell: ({ outcome }) => <State state={outcome} /> },
  { title: t("Detail", "详情"), look: "wraps", cell: detailOf },
  { title: t("Address", "来源地址"), cell: ({ address }) => address ?? NO_FIGURE },
];

export function Audit() {
  const address = useAddress();
  const who = address.get("who");
  const limit = Number(address.get("limit")) || PAGE;
  const query = useApi<{ entries: AuditLine[] }>(
    "/audit",
    { who, limit },
    { placeholderData: keepPreviousData },
  );
  const title = t("Audit log", "审计日志");
  const filter = who && (
    <Button
      look="chosen"
      icon={X}
      title={t("Remove this filter", "取消此筛选")}
      onClick={() => address.set({ who: undefined })}
    >
      {who}
    </Button>
  );
  return (
    <Card title={title} actions={filter}>
      <Loaded query={query} height={300}>
        {({ entries }) => (
          <>
            <Records label={title} columns={COLUMNS} items={entries} />
            {entries.length === limit && (
              <Button onClick={() => address.set({ limit: limit + PAGE }, { replace: true })}>
                {t("Show more", "显示更多")}
              </Button>
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}
