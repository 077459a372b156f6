// Who vouches for a metric, and what speaks against using it.
import type { DictionaryEntry } from "../../src/app/dictionary/dictionary.js";
import { Notice } from "../design/states.js";
import { Card } from "../design/surfaces.js";
import { t } from "../language/language.js";
import { formatTime } from "../language/times.js";
import { ingredientsText, MetricLink, MetricLinks, StatusBadge } from "./terms.js";

export function Doubts({ entry }: { entry: DictionaryEntry }) {
  const { status, lapsedBy, isUnsigned, sameAs } = entry;
  const instead = entry.history[0]?.instead;
  const changed = ingredientsText(lapsedBy);
  return (
    <>
      {lapsedBy.length > 0 && (
        <Notice tone="bad">
          {t(
            `The approval has lapsed. Changed since then: ${changed}.`,
            `审核已失效。审核后有变更：${changed}。`,
          )}
        </Notice>
      )}
      {isUnsigned && (
        <Notice>
          {t(
            "Its file says approved, but no approval is recorded.",
            "定义文件标为已审核，但没有审核记录。",
          )}
        </Notice>
      )}
      {status === "deprecated" && instead && (
        <Notice tone="warning">
          {t("It is deprecated. Use instead: ", "该指标已弃用，请改用：")}
          <MetricLink name={instead} />
        </Notice>
      )}
      {sameAs.length > 0 && (
        <Notice tone="warning">
          {t("It computes the same thing as: ", "与以下指标的计算完全相同：")}
          <MetricLinks names={sameAs} />
        </Notice>
      )}
    </>
  );
}

export function History({ entry: { history } }: { entry: DictionaryEntry }) {
  return (
    <Card title={t("History", "审核记录")}>
      {history.length === 0 && (
        <p className="quiet">{t("Nobody has approved it yet.", "尚无审核记录。")}</p>
      )}
      <ol className="steps">
        {history.map(({ status, by, at, note, changed }, position) => (
          <li key={position}>
            <div className="row">
              <StatusBadge status={status} />
              <span className="grow">{by.replace(/^pack /, t("The pack ", "业务包 "))}</span>
              {at && <span className="quiet">{formatTime(at)}</span>}
            </div>
            {note && <p>{note}</p>}
            {changed.length > 0 && (
              <p className="quiet">
                {t("After changes to ", "此前变更：")}
                {ingredientsText(changed)}
              </p>
            )}
          </li>
        ))}
      </ol>
    </Card>
  );
}
