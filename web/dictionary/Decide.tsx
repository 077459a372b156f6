import { useState } from "react";
import type { DictionaryEntry } from "../../src/app/dictionary/dictionary.js";
import type { Status } from "../../src/project/schemas/approval.js";
import { useSite } from "../api/site.js";
import { Change } from "../console/access/Change.js";
import { textIn } from "../design/Confirm.js";
import { Button, Field } from "../design/controls.js";
import { t } from "../language/language.js";
import { labelOf } from "../language/terms.js";

const DECISIONS = [
  {
    status: "deprecated",
    verb: t("Deprecate", "弃用"),
    effect: t(
      "It keeps working, and whoever asks for it is warned.",
      "该指标仍可查询，但会提示已弃用。",
    ),
  },
  {
    status: "draft",
    verb: t("Set to draft", "退回草稿"),
    effect: t("It will be neither approved nor deprecated.", "该指标将回到草稿状态。"),
  },
  {
    status: "approved",
    verb: t("Approve", "审核通过"),
    effect: t(
      "The approval is recorded in your name. It lapses when the definition, or any SQL beneath it, changes.",
      "将以你的名义记录审核。口径或其上游 SQL 变更后，审核自动失效。",
    ),
  },
] as const;

function Successor({ entry }: { entry: DictionaryEntry }) {
  const others = [...useSite().metrics.values()].filter(
    ({ name, status }) => name !== entry.name && status !== "deprecated",
  );
  return (
    <Field label={t("Use instead", "替代指标")}>
      <select name="instead" defaultValue={entry.sameAs[0] ?? ""}>
        <option value="">{t("None", "无")}</option>
        {others.map((metric) => (
          <option key={metric.name} value={metric.name}>
            {labelOf(metric)} · {metric.name}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function Decide({ entry }: { entry: DictionaryEntry }) {
  // The page may be read anew behind the form, so the version is the one seen when it opened.
  const [opened, setOpened] = useState<{ status: Status; version: string }>();
  const decision = DECISIONS.find(({ status }) => status === opened?.status);
  return (
    <>
      {DECISIONS.filter(({ status }) => status !== entry.status).map(({ status, verb }) => (
        <Button
          key={status}
          look={status === "approved" ? "primary" : undefined}
          onClick={() => setOpened({ status, version: entry.version })}
        >
          {verb}
        </Button>
      ))}
      {decision && (
        <Change
          title={entry.name}
          verb={decision.verb}
          method="PUT"
          path={`/dictionary/metrics/${encodeURIComponent(entry.name)}/status`}
          bodyOf={(fields) => ({
            ...opened,
            note: textIn(fields, "note"),
            instead: textIn(fields, "instead") || undefined,
          })}
          onClose={() => setOpened(undefined)}
        >
          <p>{decision.effect}</p>
          {decision.status === "deprecated" && <Successor entry={entry} />}
          <Field label={t("Note", "备注")}>
            <input name="note" maxLength={2000} />
          </Field>
        </Change>
      )}
    </>
  );
}
