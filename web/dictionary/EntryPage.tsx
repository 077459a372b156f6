// One metric: what it means to the business, beside what the code does.

import { Compass } from "lucide-react";
import { Link } from "wouter";
import type { DictionaryEntry } from "../../src/app/dictionary/dictionary.js";
import { withParameters } from "../api/client.js";
import { useApi } from "../api/hooks.js";
import { useSite } from "../api/site.js";
import { Loaded } from "../design/states.js";
import { Card, Facts, Page } from "../design/surfaces.js";
import { dimensionChoices } from "../explorer/choices.js";
import { unitOf } from "../language/figures.js";
import { inLanguage, t } from "../language/language.js";
import { nameOf, own } from "../language/terms.js";
import { Decide } from "./Decide.js";
import { Doubts, History } from "./Standing.js";
import { Technical } from "./Technical.js";
import { KINDS, MetricLinks, StatusBadge } from "./terms.js";

const SIGNED_UNITS = { rate: t("Rate", "比率"), money: t("Money", "金额") };

function Business({ entry }: { entry: DictionaryEntry }) {
  const site = useSite();
  const { definition, purpose, domain, subdomain, owner, unit, parts, usedBy } = entry;
  // The explorer offers each dimension under one of its names only.
  const built = site.metrics.get(entry.name);
  const dimensions = built ? dimensionChoices(site, [built]) : entry.dimensions;
  const domains = [domain, subdomain].flatMap((one) => (one ? nameOf(site, one) : []));
  const unwritten = <span className="quiet">{t("Not written yet", "尚未填写")}</span>;
  return (
    <Card title={t("Business definition", "业务口径")}>
      <Facts
        facts={[
          [t("Meaning", "业务含义"), inLanguage(definition) ?? unwritten],
          [t("Purpose", "用途"), inLanguage(purpose)],
          [t("Formula", "计算公式"), <code key="formula">{entry.formula}</code>],
          [t("Unit", "单位"), unitOf(site, entry) ?? own(SIGNED_UNITS, unit ?? "")],
          [
            t("Dimensions", "分析维度"),
            dimensions.map((one) => nameOf(site, one)).join(t(", ", "、")),
          ],
          [t("Domain", "业务域"), domains.join(" › ")],
          [t("Owner", "负责人"), owner && nameOf(site, owner)],
          [t("Kind", "类型"), KINDS[entry.kind]],
          [t("Made of", "组成"), parts.length > 0 && <MetricLinks key="parts" names={parts} />],
          [t("Used by", "被引用"), usedBy.length > 0 && <MetricLinks key="users" names={usedBy} />],
        ]}
      />
    </Card>
  );
}

export function EntryPage({ name }: { name: string }) {
  const site = useSite();
  const query = useApi<DictionaryEntry>(`/dictionary/metrics/${encodeURIComponent(name)}`);
  const { data } = query;
  const note = (
    <div className="row">
      <Link href="~/dictionary">{t("Metric dictionary", "指标字典")}</Link> ›<code>{name}</code>
      {data && <StatusBadge status={data.status} lapsedBy={data.lapsedBy} />}
    </div>
  );
  const actions = data && (
    <>
      {site.metrics.has(name) && (
        <Link className="button" href={withParameters("~/explore", { metrics: name })}>
          <Compass aria-hidden />
          {t("Explore", "探索")}
        </Link>
      )}
      {site.me.role === "admin" && <Decide entry={data} />}
    </>
  );
  return (
    <Page title={inLanguage(data?.label) ?? name} note={note} actions={actions}>
      <Loaded query={query} height={400}>
        {(entry) => (
          <>
            <Doubts entry={entry} />
            <div className="columns">
              <div className="stack">
                <Business entry={entry} />
                <History entry={entry} />
              </div>
              <Technical entry={entry} />
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}
