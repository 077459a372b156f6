import { Plus } from "lucide-react";
import { useState } from "react";
import type { PrincipalEntry } from "../../../src/server/routes/access.js";
import { useApi } from "../../api/hooks.js";
import { textIn } from "../../design/Confirm.js";
import { Button, Field } from "../../design/controls.js";
import { Records } from "../../design/Records.js";
import { Loaded } from "../../design/states.js";
import { Card } from "../../design/surfaces.js";
import type { TableColumn } from "../../design/Table.js";
import { t } from "../../language/language.js";
import { Change } from "./Change.js";
import { GRANT_COLUMNS, GrantFields, grantIn } from "./grants.js";

const VERBS = {
  edit: t("Edit", "编辑"),
  password: t("New password", "重设密码"),
  remove: t("Remove", "删除"),
};

type Verb = keyof typeof VERBS;

const SAVE = t("Save", "保存");
const ADD = t("Add user", "添加用户");

function PasswordField() {
  return (
    <Field label={t("Password", "密码")}>
      <input name="password" type="password" autoComplete="new-password" required />
    </Field>
  );
}

function NewUser({ onClose }: { onClose(): void }) {
  const bodyOf = (fields: FormData) => ({
    name: textIn(fields, "name").trim(),
    password: textIn(fields, "password"),
    ...grantIn(fields),
  });
  return (
    <Change title={ADD} verb={SAVE} method="POST" path="/users" bodyOf={bodyOf} onClose={onClose}>
      <Field label={t("Name", "用户名")}>
        <input name="name" autoComplete="off" required />
      </Field>
      <PasswordField />
      <GrantFields />
    </Change>
  );
}

interface Intent {
  verb: Verb;
  user: PrincipalEntry;
}

function ChangeUser({ verb, user, onClose }: Intent & { onClose(): void }) {
  const path = `/users/${encodeURIComponent(user.name)}`;
  const common = { title: `${VERBS[verb]} · ${user.name}`, verb: SAVE, path, onClose };
  switch (verb) {
    case "edit":
      return (
        <Change {...common} method="PUT" bodyOf={(fields) => grantIn(fields, user)}>
          <GrantFields before={user} />
        </Change>
      );
    case "password":
      return (
        <Change
          {...common}
          method="PUT"
          path={`${path}/password`}
          bodyOf={(fields) => ({ password: textIn(fields, "password") })}
        >
          <PasswordField />
          <p className="quiet">
            {t("This signs them out everywhere.", "该用户的所有登录将失效。")}
          </p>
        </Change>
      );
    case "remove":
      return (
        <Change {...common} verb={VERBS.remove} method="DELETE">
          <p>{t("They lose all access at once.", "该用户将立即失去全部权限。")}</p>
        </Change>
      );
  }
}

export function Users() {
  const query = useApi<{ users: PrincipalEntry[] }>("/users");
  const [intent, setIntent] = useState<Intent | "add">();
  const close = () => setIntent(undefined);
  const buttonsOf = (user: PrincipalEntry) =>
    (Object.keys(VERBS) as Verb[]).map((verb) => (
      <Button
        key={verb}
        look="plain"
        aria-label={`${VERBS[verb]} ${user.name}`}
        onClick={() => setIntent({ verb, user })}
      >
        {VERBS[verb]}
      </Button>
    ));
  const columns: TableColumn<PrincipalEntry>[] = [
    ...GRANT_COLUMNS,
    { title: t("Actions", "操作"), look: "number", cell: buttonsOf },
  ];
  const title = t("Users", "用户");
  const add = (
    <Button icon={Plus} onClick={() => setIntent("add")}>
      {ADD}
    </Button>
  );
  return (
    <Card title={title} actions={add}>
      <Loaded query={query}>
        {({ users }) => (
          <Records
            label={title}
            columns={columns}
            items={users}
            empty={t("Nobody can sign in with a password yet.", "尚无可用密码登录的用户。")}
          />
        )}
      </Loaded>
      {intent === "add" && <NewUser onClose={close} />}
      {intent && intent !== "add" && <ChangeUser {...intent} onClose={close} />}
    </Card>
  );
}
