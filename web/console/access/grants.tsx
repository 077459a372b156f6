// A role with its limits, as it is shown and as it is typed.
import { useState } from "react";
import type { PrincipalEntry } from "../../../src/server/routes/access.js";
import { textIn } from "../../design/Confirm.js";
import { Field } from "../../design/controls.js";
import type { TableColumn } from "../../design/Table.js";
import { t } from "../../language/language.js";
import { formatDate } from "../../language/times.js";

type Role = PrincipalEntry["role"];

const ROLES: Record<Role, { name: string; may: string }> = {
  viewer: { name: t("Viewer", "查看者"), may: t("boards and metrics", "看板和指标") },
  analyst: { name: t("Analyst", "分析师"), may: t("also rows and SQL", "另可查明细和 SQL") },
  loader: { name: t("Loader", "写入者"), may: t("only loads", "仅可写入数据") },
  admin: { name: t("Admin", "管理员"), may: t("everything", "全部权限") },
};

function filtersOf({ where }: PrincipalEntry): string[] {
  return Object.entries(where).map(([name, values]) => `${name}=${[values].flat().join(",")}`);
}

export function dayOf(time: string): string {
  return formatDate(time, { dateStyle: "medium" });
}

export const GRANT_COLUMNS: TableColumn<PrincipalEntry>[] = [
  { title: t("Name", "名称"), cell: ({ name }) => name },
  { title: t("Role", "角色"), cell: ({ role }) => ROLES[role].name },
  {
    title: t("Rows", "数据范围"),
    cell: (one) => [...filtersOf(one), ...one.policies].join("; ") || t("All", "全部"),
  },
  { title: t("Created", "创建日期"), cell: ({ createdAt }) => dayOf(createdAt) },
];

function piecesOf(text: string, separator: RegExp): string[] {
  return text
    .split(separator)
    .map((piece) => piece.trim())
    .filter(Boolean);
}

/** `before` keeps limits exact while their text is untouched, such as a value that has a comma. */
export function grantIn(fields: FormData, before?: PrincipalEntry) {
  const typed = textIn(fields, "where");
  const filters = piecesOf(typed, /[;；]/).map((filter) => {
    const [name = "", ...values] = filter.split("=");
    const listed = piecesOf(values.join("="), /[,，]/);
    // As on the command line, nothing after the sign means the rows without a value.
    return [name.trim(), listed.length > 0 ? listed : [null]];
  });
  const isUntouched = before !== undefined && typed === filtersOf(before).join("; ");
  return {
    role: textIn(fields, "role"),
    where: isUntouched ? before.where : Object.fromEntries(filters),
    policies: piecesOf(textIn(fields, "policies"), /[,，]/),
  };
}

export function GrantFields({ before }: { before?: PrincipalEntry }) {
  const [role, setRole] = useState(before?.role ?? "viewer");
  return (
    <>
      <Field label={t("Role", "角色")}>
        <select name="role" value={role} onChange={({ target }) => setRole(target.value as Role)}>
          {Object.entries(ROLES).map(([value, { name, may }]) => (
            <option key={value} value={value}>
              {name} · {may}
            </option>
          ))}
        </select>
      </Field>
      {(role === "viewer" || role === "analyst") && (
        <>
          <Field label={t("Only rows where (optional)", "仅限以下数据（可选）")}>
            <input
              name="where"
              defaultValue={before && filtersOf(before).join("; ")}
              placeholder="province=浙江,江苏; store=S1"
              pattern="([^=;；]+=[^;；]*(?:[;；]\s*|$))*"
            />
          </Field>
          <Field
            label={t(
              "Policies of tallyhouse.yaml (optional)",
              "tallyhouse.yaml 中的行策略（可选）",
            )}
          >
            <input name="policies" defaultValue={before?.policies.join(", ")} />
          </Field>
        </>
      )}
    </>
  );
}
