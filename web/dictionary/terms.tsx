// The dictionary's words and signs, which an opened number shows too.
import { Link } from "wouter";
import type { Status } from "../../src/project/schemas/approval.js";
import { useSite } from "../api/site.js";
import { Badge, type Tone } from "../design/surfaces.js";
import { inLanguage, t } from "../language/language.js";

export const STATUSES: Record<Status | "lapsed", { label: string; tone: Tone }> = {
  draft: { label: t("Draft", "草稿"), tone: "neutral" },
  approved: { label: t("Approved", "已审核"), tone: "good" },
  deprecated: { label: t("Deprecated", "已弃用"), tone: "warning" },
  lapsed: { label: t("Approval lapsed", "审核已失效"), tone: "bad" },
};

export const KINDS = { base: t("Base", "基础指标"), derived: t("Derived", "衍生指标") };

export function StatusBadge({ status, lapsedBy = [] }: { status: Status; lapsedBy?: string[] }) {
  const { label, tone } = STATUSES[lapsedBy.length > 0 ? "lapsed" : status];
  return <Badge tone={tone}>{label}</Badge>;
}

const INGREDIENTS: Record<string, string> = {
  wording: t("the wording of ", "业务口径 "),
  metric: t("the metric ", "指标 "),
  model: t("the model ", "模型 "),
  source: t("the source ", "数据源 "),
  feeds: t("the feeds of ", "数据源接入 "),
  map: t("the map ", "码表 "),
  setting: t("the setting ", "设置 "),
  timezone: t("the time zone", "时区"),
};

/** Such as `model dws.sales`: what an approval rests on. */
export function ingredientsText(ingredients: readonly string[]): string {
  const texts = ingredients.map((ingredient) => {
    const [kind = "", ...name] = ingredient.split(" ");
    return (INGREDIENTS[kind] ?? `${kind} `) + name.join(" ");
  });
  return texts.join(t(", ", "、"));
}

export function entryAddress(name: string): string {
  return `~/dictionary/${encodeURIComponent(name)}`;
}

export function MetricLink({ name }: { name: string }) {
  const label = inLanguage(useSite().metrics.get(name)?.label);
  return <Link href={entryAddress(name)}>{label ?? name}</Link>;
}

export function MetricLinks({ names }: { names: readonly string[] }) {
  return (
    <span className="names">
      {names.map((name) => (
        <MetricLink key={name} name={name} />
      ))}
    </span>
  );
}
