import { Link } from "wouter";
import { useSite } from "../api/site.js";
import { Button } from "../design/controls.js";
import { Code, Facts } from "../design/surfaces.js";
import { entryAddress, StatusBadge } from "../dictionary/terms.js";
import { inLanguage, t } from "../language/language.js";
import { labelOf, nameOf } from "../language/terms.js";
import { openNumber } from "./address.js";
import type { NumberProps } from "./NumberPanel.js";

/** The metrics that a formula names, each of which opens under the same period and filters. */
export function Parts({ metric, question, view }: NumberProps) {
  const { metrics } = useSite();
  return (
    <div className="row">
      {metric.parts
        .flatMap((name) => metrics.get(name) ?? [])
        .map((part) => (
          <Button key={part.name} onClick={() => openNumber(view.address, part.name, question)}>
            {labelOf(part)}
          </Button>
        ))}
    </div>
  );
}

export function Definition(props: NumberProps) {
  const site = useSite();
  const { name, definition, domain, subdomain, owner, status, parts, technical } = props.metric;
  const domains = [domain, subdomain].flatMap((one) => (one ? nameOf(site, one) : []));
  const lines = Object.entries(technical).map(([key, text]) => `${key}: ${text.trim()}`);
  return (
    <>
      <p>
        {inLanguage(definition) ?? t("Nobody has written what this means.", "尚未填写业务口径。")}
      </p>
      <Facts
        facts={[
          [t("Name", "指标名"), <code key="name">{name}</code>],
          [t("Domain", "业务域"), domains.join(" › ")],
          [t("Owner", "负责人"), owner && nameOf(site, owner)],
          [t("Status", "状态"), <StatusBadge key="status" status={status} />],
          [t("Made of", "组成"), parts.length > 0 && <Parts key="parts" {...props} />],
        ]}
      />
      <Code>{lines.join("\n")}</Code>
      <Link href={entryAddress(name)}>{t("Its page in the dictionary", "在指标字典中查看")}</Link>
    </>
  );
}
