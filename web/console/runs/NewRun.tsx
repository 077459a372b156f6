import { Play } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import type { RunEntry } from "../../../src/server/routes/runs.js";
import { call } from "../../api/client.js";
import { useAction } from "../../api/hooks.js";
import { Confirm, textIn } from "../../design/Confirm.js";
import { Button, Field } from "../../design/controls.js";
import { t } from "../../language/language.js";
import { runAddress } from "../addresses.js";
import { useIsAdmin } from "../queries.js";

interface NewRunProps {
  select?: string;
  label?: string;
  look?: "primary" | "plain";
}

function Options({ select, onClose }: { select: string | undefined; onClose(): void }) {
  const [, navigate] = useLocation();
  const start = useAction((body: RunEntry["options"]) =>
    call<RunEntry>("/runs", { method: "POST", body }),
  );
  function confirm(fields: FormData): void {
    const options = {
      select: textIn(fields, "select").trim() || undefined,
      full: fields.has("full") || undefined,
      exports: fields.has("exports") ? undefined : false,
    };
    start.mutate(options, { onSuccess: ({ id }) => navigate(runAddress(id)) });
  }
  return (
    <Confirm
      title={t("New run", "发起运行")}
      verb={t("Start", "开始")}
      action={start}
      onConfirm={confirm}
      onClose={onClose}
    >
      <Field label={t("Tables", "范围")}>
        <input name="select" defaultValue={select} placeholder={t("Everything", "全部")} />
      </Field>
      <p className="quiet small">
        {t(
          "Such as dws.sales or ads.*, with all that they are made from. A + at the end adds what is made from them.",
          "例如 dws.sales 或 ads.*，自动包含其上游。末尾加 + 则同时包含下游。",
        )}
      </p>
      <label className="row">
        <input type="checkbox" name="exports" defaultChecked />
        {t("Send exports", "执行导出")}
      </label>
      <label className="row">
        <input type="checkbox" name="full" />
        {t("Rebuild in full, changed or not", "全量重建（无论是否有变化）")}
      </label>
    </Confirm>
  );
}

/** Nothing for those who may not start one. */
export function NewRun({
  select,
  label = t("New run", "发起运行"),
  look = "primary",
}: NewRunProps) {
  const [isAsking, setAsking] = useState(false);
  if (!useIsAdmin()) {
    return null;
  }
  return (
    <>
      <Button look={look} icon={Play} onClick={() => setAsking(true)}>
        {label}
      </Button>
      {isAsking && <Options select={select} onClose={() => setAsking(false)} />}
    </>
  );
}
