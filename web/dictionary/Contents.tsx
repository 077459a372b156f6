// Every metric that the reader may know of, by domain and sub-domain.
import { useMutation } from "@tanstack/react-query";
import { BookOpen, Download } from "lucide-react";
import { Link } from "wouter";
import type { DictionarySummary } from "../../src/server/routes/dictionary.js";
import { groupBy, unique } from "../../src/support/collections.js";
import { useAddress } from "../api/address.js";
import { download } from "../api/client.js";
import { useApi } from "../api/hooks.js";
import { useSite } from "../api/site.js";
import { Search, useMatcher } from "../console/Search.js";
import { Button, Select } from "../design/controls.js";
import { Records } from "../design/Records.js";
import { Empty, Failure, Loaded } from "../design/states.js";
import { Badge, Card, Page } from "../design/surfaces.js";
import type { TableColumn } from "../design/Table.js";
import { inLanguage, t } from "../language/language.js";
import { nameOf } from "../language/terms.js";
import { entryAddress, KINDS, STATUSES, StatusBadge } from "./terms.js";

const DUPLICATE = t("Duplicate", "重复定义");

interface Selection {
  value: string;
  label: string;
  holds(metric: DictionarySummary): boolean;
}

const SELECTIONS: Selection[] = [
  { value: "", label: t("All metrics", "全部指标"), holds: () => true },
  ...(["approved", "draft", "deprecated"] as const).map(
    (value): Selection => ({
      value,
      label: STATUSES[value].label,
      holds: ({ status }) => status === value,
    }),
  ),
  { value: "lapsed", label: STATUSES.lapsed.label, holds: ({ lapsedBy }) => lapsedBy.length > 0 },
  { value: "duplicates", label: DUPLICATE, holds: ({ sameAs }) => sameAs.length > 0 },
];

function Section({ metrics }: { metrics: readonly [DictionarySummary, ...DictionarySummary[]] }) {
  const site = useSite();
  const [{ domain, subdomain }] = metrics;
  const headings = [domain, subdomain].flatMap((one) => (one ? nameOf(site, one) : []));
  const title = headings.join(" › ") || t("Without a domain", "未分业务域");
  const columns: TableColumn<DictionarySummary>[] = [
    {
      title: t("Metric", "指标"),
      cell: ({ name, label }) => (
        <>
          <Link href={entryAddress(name)}>{inLanguage(label) ?? name}</Link>
          {inLanguage(label) && <p className="mono quiet">{name}</p>}
        </>
      ),
    },
    {
      title: t("Status", "状态"),
      cell: ({ status, lapsedBy, sameAs }) => (
        <div className="row">
          <StatusBadge status={status} lapsedBy={lapsedBy} />
          {sameAs.length > 0 && <Badge tone="warning">{DUPLICATE}</Badge>}
        </div>
      ),
    },
    { title: t("Meaning", "业务含义"), look: "wraps", cell: (one) => inLanguage(one.definition) },
    { title: t("Kind", "类型"), cell: ({ kind }) => KINDS[kind] },
    { title: t("Owner", "负责人"), cell: ({ owner }) => owner && nameOf(site, owner) },
  ];
  return (
    <Card title={title} className="contents">
      <Records label={title} columns={columns} items={metrics} />
    </Card>
  );
}

export function Contents() {
  const site = useSite();
  const address = useAddress();
  const matches = useMatcher();
  const query = useApi<{ metrics: DictionarySummary[] }>("/dictionary");
  const saving = useMutation({
    mutationFn: () => download("/dictionary/rows?format=xlsx", "dictionary.xlsx"),
  });
  const all = query.data?.metrics ?? [];
  const domain = address.get("domain");
  const selection = SELECTIONS.find(({ value }) => value === address.get("only"));
  const inDomain = all.filter((metric) => domain === undefined || metric.domain === domain);
  const found = inDomain
    .filter((metric) => selection?.holds(metric) ?? true)
    .filter(({ name, label, definition, owner }) =>
      matches(name, label.en, label.zh, definition.en, definition.zh, owner),
    );
  const domains = unique(all.flatMap((metric) => metric.domain ?? []));
  const actions = (
    <>
      <Search label={t("Find a metric", "搜索指标")} />
      <Select
        label={t("Domain", "业务域")}
        choices={[
          { value: "", label: t("All domains", "全部业务域") },
          ...domains.map((value) => ({ value, label: nameOf(site, value) })),
        ]}
        value={domain ?? ""}
        onChange={(chosen) => address.set({ domain: chosen || undefined })}
      />
      <Select
        label={t("Status", "状态")}
        choices={SELECTIONS.map(({ value, label, holds }) => ({
          value,
          label: query.data ? `${label} · ${inDomain.filter(holds).length}` : label,
        }))}
        value={selection?.value ?? ""}
        onChange={(chosen) => address.set({ only: chosen || undefined })}
      />
      <Button icon={Download} disabled={saving.isPending} onClick={() => saving.mutate()}>
        Excel
      </Button>
    </>
  );
  const none =
    all.length === 0
      ? t("There are no metrics for you yet.", "暂时没有你可以查看的指标。")
      : t("No metric matches.", "没有符合条件的指标。");
  return (
    <Page title={t("Metric dictionary", "指标字典")} actions={actions}>
      <Failure error={saving.error} />
      <Loaded query={query} height={500}>
        {() =>
          found.length === 0 ? (
            <Empty icon={BookOpen}>{none}</Empty>
          ) : (
            groupBy(found, (metric) => [metric.domain, metric.subdomain]).map((metrics) => (
              <Section key={metrics[0].name} metrics={metrics} />
            ))
          )
        }
      </Loaded>
    </Page>
  );
}
