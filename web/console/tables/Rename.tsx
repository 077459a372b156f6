import { useMutation, useQueryClient } from "@tanstack/react-query";
import { PenLine } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import type { RenameReport } from "../../../src/app/rename/rename.js";
import { call } from "../../api/client.js";
import { Confirm, textIn } from "../../design/Confirm.js";
import { Button, Field } from "../../design/controls.js";
import { Problems } from "../../design/states.js";
import { Facts } from "../../design/surfaces.js";
import { t } from "../../language/language.js";
import { tableAddress } from "../addresses.js";
import { useIsAdmin } from "../queries.js";

const VERB = t("Rename", "重命名");

const CHANGES = [
  ["added", t("Added", "新增")],
  ["removed", t("Removed", "删除")],
  ["edited", t("Edited", "修改")],
] as const;

function Preview({ report: { files, warnings } }: { report: RenameReport }) {
  const pathsOf = (wanted: string) =>
    files
      .filter(({ change }) => change === wanted)
      .map(({ path }) => (
        <p key={path} className="mono">
          {path}
        </p>
      ));
  const changes = CHANGES.filter(([change]) => pathsOf(change).length > 0);
  return (
    <>
      <Facts facts={changes.map(([change, label]) => [label, pathsOf(change)])} />
      <Problems problems={warnings} />
    </>
  );
}

/** The first press shows what would change, and the second changes it. */
function RenameForm({ name, onClose }: { name: string; onClose(): void }) {
  const [, navigate] = useLocation();
  const client = useQueryClient();
  const path = `/tables/${encodeURIComponent(name)}/rename`;
  const action = useMutation({
    mutationFn: (body: { to: string; dryRun: boolean }) =>
      call<RenameReport>(path, { method: "POST", body }),
    async onSuccess({ to }, { dryRun }) {
      if (!dryRun) {
        // Not `useAction`, which would read the table again under its old name.
        await client.invalidateQueries({ refetchType: "none" });
        onClose();
        navigate(tableAddress(to), { replace: true });
        await client.refetchQueries({ queryKey: ["/tables"] });
      }
    },
  });
  const preview = action.data;
  return (
    <Confirm
      title={`${VERB} ${name}`}
      verb={preview ? VERB : t("Show the changes", "预览改动")}
      action={action}
      onConfirm={(fields) => action.mutate({ to: textIn(fields, "to").trim(), dryRun: !preview })}
      onClose={onClose}
    >
      <p>
        {t(
          "The table keeps its rows. The project's files on the server are rewritten, so commit them afterwards.",
          "表中数据保持不变。服务器上的项目文件会被改写，完成后请提交到 Git。",
        )}
      </p>
      <Field label={t("New name", "新表名")}>
        <input
          name="to"
          defaultValue={name}
          required
          readOnly={action.isPending}
          onChange={() => action.reset()}
        />
      </Field>
      {preview && <Preview report={preview} />}
    </Confirm>
  );
}

export function Rename({ name }: { name: string }) {
  const [isOpen, setOpen] = useState(false);
  if (!useIsAdmin()) {
    return null;
  }
  return (
    <>
      <Button icon={PenLine} onClick={() => setOpen(true)}>
        {VERB}
      </Button>
      {isOpen && <RenameForm name={name} onClose={() => setOpen(false)} />}
    </>
  );
}
