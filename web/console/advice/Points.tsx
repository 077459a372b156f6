import { Link } from "wouter";
import type { AdviceReport } from "../../../src/app/advise.js";
import type { Advice } from "../../../src/catalog/advice/advice.js";
import { describePlace } from "../../../src/support/problem.js";
import { Empty, Loaded, Notice } from "../../design/states.js";
import { Badge, Card, type Tone } from "../../design/surfaces.js";
import { t } from "../../language/language.js";
import { formatBytes } from "../../language/numbers.js";
import { formatSpan } from "../../language/times.js";
import { tableAddress } from "../addresses.js";
import { useTables } from "../queries.js";
import { useMatcher } from "../Search.js";
import { countedFor, LookAgain, useSurvey } from "./survey.js";

const KINDS: Record<Advice["kind"], [label: string, tone: Tone]> = {
  deadline: [t("Deadline", "截止时间"), "bad"],
  unused: [t("Unused", "无人使用"), "neutral"],
  snapshot: [t("Snapshot", "全量快照"), "info"],
  view: [t("Copy", "可改视图"), "info"],
  whole_rebuild: [t("Rebuild", "全量重建"), "info"],
  join: [t("Join", "关联膨胀"), "warning"],
  skew: [t("Skew", "数据倾斜"), "warning"],
  memory: [t("Memory", "内存"), "warning"],
};

function savingsOf({ seconds, bytes }: Advice["saves"]): string {
  const time = t(`${formatSpan(seconds)} a month`, `每月 ${formatSpan(seconds)}`);
  const savings = [...(seconds > 0 ? [time] : []), ...(bytes > 0 ? [formatBytes(bytes)] : [])];
  return savings.length > 0
    ? t(`Saves up to ${savings.join(" and ")}`, `最多可节省：${savings.join("、")}`)
    : "";
}

function Point({ kind, subject, place, evidence, fix, saves }: Advice) {
  const [label, tone] = KINDS[kind];
  const isTable = useTables().data?.tables.some(({ name }) => name === subject);
  const savings = savingsOf(saves);
  return (
    <li>
      <div>
        <Badge tone={tone}>{label}</Badge>
      </div>
      <div className="finding-text">
        <h3>{isTable ? <Link href={tableAddress(subject)}>{subject}</Link> : subject}</h3>
        <p>{t(evidence.en, evidence.zh)}</p>
        <p className="quiet">{t(fix.en, fix.zh)}</p>
        <p className="quiet mono">{describePlace(place)}</p>
      </div>
      {savings && <div>{savings}</div>}
    </li>
  );
}

function Limits({ watchedDays, unusedAfter, unmeasured }: AdviceReport) {
  const kinds = unmeasured.map((kind) => KINDS[kind][0]).join(t(", ", "、"));
  return (
    <>
      {watchedDays < unusedAfter && (
        <Notice>
          {countedFor(watchedDays)}
          {t(
            ` What is unused is named after ${unusedAfter}.`,
            `满 ${unusedAfter} 天后才会指出无人使用的内容。`,
          )}
        </Notice>
      )}
      {kinds && (
        <Notice>
          {t(`This engine does not measure: ${kinds}.`, `当前引擎不测量：${kinds}。`)}
        </Notice>
      )}
    </>
  );
}

export function Points() {
  const query = useSurvey<AdviceReport>("/advice");
  const matches = useMatcher();
  return (
    <Loaded query={query} height={400}>
      {(report) => {
        const shown = report.advice.filter(({ subject }) => matches(subject));
        return (
          <>
            <Card
              title={`${t("By what it saves", "按节省排序")} · ${shown.length}`}
              actions={<LookAgain query={query} />}
            >
              {shown.length === 0 ? (
                <Empty>{t("There is nothing to advise.", "没有需要优化的地方。")}</Empty>
              ) : (
                <ul className="findings">
                  {shown.map((advice) => (
                    <Point key={JSON.stringify([advice.subject, advice.evidence])} {...advice} />
                  ))}
                </ul>
              )}
            </Card>
            <Limits {...report} />
          </>
        );
      }}
    </Loaded>
  );
}
