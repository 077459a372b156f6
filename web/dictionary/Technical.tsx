// What the code does: each base metric's aggregate, and then each table on the way to the sources.
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { DictionaryEntry } from "../../src/app/dictionary/dictionary.js";
import type { Clauses } from "../../src/catalog/dictionary/clauses.js";
import { tableAddress } from "../console/addresses.js";
import { Card, Facts } from "../design/surfaces.js";
import { t } from "../language/language.js";
import { MetricLink } from "./terms.js";

function lines(texts: readonly (string | undefined)[]): ReactNode {
  const given = texts.filter((text) => text !== undefined);
  return (
    given.length > 0 &&
    given.map((text) => (
      <p key={text} className="mono">
        {text}
      </p>
    ))
  );
}

function clauseFacts({ joins, filters }: Clauses): [string, ReactNode][] {
  return [
    [t("Joins", "关联"), lines(joins)],
    [t("Filters", "过滤条件"), lines(filters)],
  ];
}

export function Technical({ entry: { computations, steps, tables } }: { entry: DictionaryEntry }) {
  return (
    <Card title={t("Technical definition, read from the code", "技术口径（从代码解析）")}>
      <ul className="steps">
        {computations.map((one) => (
          <li key={one.metric}>
            <h3>
              <MetricLink name={one.metric} />
            </h3>
            <Facts
              facts={[
                [t("Computes", "计算"), lines([one.value])],
                [t("From", "来源表"), lines([one.model])],
                [t("Time", "时间"), lines([one.time])],
                ...clauseFacts(one),
              ]}
            />
          </li>
        ))}
        {steps?.map((step) => (
          <li key={step.table}>
            <h3>
              <Link href={tableAddress(step.table)}>{step.table}</Link>
            </h3>
            <Facts facts={[[t("From", "来源表"), lines(step.reads)], ...clauseFacts(step)]} />
          </li>
        ))}
        {!steps && (
          <li>
            <Facts facts={[[t("Tables", "数据表"), lines(tables)]]} />
          </li>
        )}
      </ul>
    </Card>
  );
}
