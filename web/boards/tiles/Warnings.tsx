// What an answer says of its own limits.
import { CircleAlert } from "lucide-react";
import { useState } from "react";
import type { Warning } from "../../../src/metrics/whole-periods.js";
import type { Grain } from "../../../src/support/grains.js";
import { Panel } from "../../design/Panel.js";
import { Problems } from "../../design/states.js";
import { Badge } from "../../design/surfaces.js";
import { t } from "../../language/language.js";

const UNFINISHED: Partial<Record<Grain, string>> = {
  day: t("Today so far meets a whole day", "今日未结束，对比的是全天"),
  month: t("The month is not over", "本月未结束"),
  quarter: t("The quarter is not over", "本季度未结束"),
  year: t("The year is not over", "本年未结束"),
};

export function unfinishedNotes(warnings: readonly Warning[] = []): string[] {
  return warnings.flatMap(({ unfinished }) => (unfinished && UNFINISHED[unfinished]) ?? []);
}

/** Those about the data itself, such as a batch that is held. */
export function doubtsAmong(warnings: readonly Warning[] = []): Warning[] {
  return warnings.filter(({ unfinished }) => !unfinished);
}

export function Warnings({ warnings }: { warnings: readonly Warning[] | undefined }) {
  const problems = doubtsAmong(warnings);
  const [isOpen, setOpen] = useState(false);
  if (problems.length === 0) {
    return null;
  }
  const title = t("Read these figures with care", "这些数字需要留意");
  return (
    <>
      <button type="button" className="warnings" title={title} onClick={() => setOpen(true)}>
        <Badge tone="warning">
          <CircleAlert aria-hidden />
          {t("Doubtful", "存疑")}
        </Badge>
      </button>
      {isOpen && (
        <Panel title={title} onClose={() => setOpen(false)}>
          <Problems problems={problems} />
        </Panel>
      )}
    </>
  );
}
