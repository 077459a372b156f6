import { Plus } from "lucide-react";
import { useState } from "react";
import type { PrincipalEntry } from "../../../src/server/routes/access.js";
import { useApi } from "../../api/hooks.js";
import { textIn } from "../../design/Confirm.js";
import { Button, CopyButton, Field } from "../../design/controls.js";
import { Records } from "../../design/Records.js";
import { Loaded, Notice } from "../../design/states.js";
import { Card } from "../../design/surfaces.js";
import type { TableColumn } from "../../design/Table.js";
import { t } from "../../language/language.js";
import { Change } from "./Change.js";
import { dayOf, GRANT_COLUMNS, GrantFields, grantIn } from "./grants.js";

const CREATE = t("Create token", "创建令牌");
const REVOKE = t("Revoke", "吊销");
const NEVER = t("Never", "永不过期");
const LIFETIMES_IN_DAYS = [1, 30, 90, 365];

function NewToken({ onDone, onClose }: { onDone(token: string): void; onClose(): void }) {
  const bodyOf = (fields: FormData) => ({
    name: textIn(fields, "name").trim(),
    expires: textIn(fields, "expires") || undefined,
    ...grantIn(fields),
  });
  return (
    <Change<{ token: string }>
      title={CREATE}
      verb={t("Create", "创建")}
      method="POST"
      path="/tokens"
      bodyOf={bodyOf}
      onDone={({ token }) => onDone(token)}
      onClose={onClose}
    >
      <Field label={t("Name", "名称")}>
        <input name="name" autoComplete="off" required />
      </Field>
      <GrantFields />
      <Field label={t("Expires", "有效期")}>
        <select name="expires" defaultValue="90d">
          {LIFETIMES_IN_DAYS.map((days) => (
            <option key={days} value={`${days}d`}>
              {t(days === 1 ? "In a day" : `In ${days} days`, `${days} 天`)}
            </option>
          ))}
          <option value="">{NEVER}</option>
        </select>
      </Field>
    </Change>
  );
}

export function Tokens() {
  const query = useApi<{ tokens: PrincipalEntry[] }>("/tokens");
  const [isCreating, setCreating] = useState(false);
  const [secret, setSecret] = useState<string>();
  const [revoking, setRevoking] = useState<string>();
  const columns: TableColumn<PrincipalEntry>[] = [
    ...GRANT_COLUMNS,
    {
      title: t("Expires", "到期日期"),
      cell: ({ expiresAt }) => (expiresAt ? dayOf(expiresAt) : NEVER),
    },
    {
      title: t("Actions", "操作"),
      look: "number",
      cell: ({ name }) => (
        <Button look="plain" aria-label={`${REVOKE} ${name}`} onClick={() => setRevoking(name)}>
          {REVOKE}
        </Button>
      ),
    },
  ];
  const title = t("Tokens", "令牌");
  const create = (
    <Button icon={Plus} onClick={() => setCreating(true)}>
      {CREATE}
    </Button>
  );
  return (
    <Card title={title} actions={create}>
      {secret && (
        <Notice tone="good" action={<CopyButton text={secret} />}>
          <p>
            {t("Keep this token now. It is shown only once.", "请立即保存此令牌，它只显示一次。")}
          </p>
          <code>{secret}</code>
        </Notice>
      )}
      <Loaded query={query}>
        {({ tokens }) => (
          <Records
            label={title}
            columns={columns}
            items={tokens}
            empty={t("There are no tokens.", "尚无令牌。")}
          />
        )}
      </Loaded>
      {isCreating && <NewToken onDone={setSecret} onClose={() => setCreating(false)} />}
      {revoking && (
        <Change
          title={`${REVOKE} · ${revoking}`}
          verb={REVOKE}
          method="DELETE"
          path={`/tokens/${encodeURIComponent(revoking)}`}
          onClose={() => setRevoking(undefined)}
        >
          <p>{t("Whatever uses it is refused from now on.", "此后使用该令牌的请求都会被拒绝。")}</p>
        </Change>
      )}
    </Card>
  );
}
