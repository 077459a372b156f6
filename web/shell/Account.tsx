import { useMutation } from "@tanstack/react-query";
import { KeyRound, LogOut } from "lucide-react";
import { useState } from "react";
import { call } from "../api/client.js";
import { keepToken } from "../api/session.js";
import { useSite } from "../api/site.js";
import { Button, Field, Segments } from "../design/controls.js";
import { Panel } from "../design/Panel.js";
import { Failure } from "../design/states.js";
import { Facts } from "../design/surfaces.js";
import { chooseLanguage, LANGUAGE, t } from "../language/language.js";
import { nameOf } from "../language/terms.js";
import { applyTheme, chosenTheme } from "./theme.js";

const ROLES = {
  viewer: t("Viewer", "查看者"),
  analyst: t("Analyst", "分析师"),
  loader: t("Loader", "导入者"),
  admin: t("Administrator", "管理员"),
};

export function LanguageChoice() {
  const choices = [
    { value: "en", label: <span lang="en">English</span> },
    { value: "zh", label: <span lang="zh-CN">简体中文</span> },
  ] as const;
  const label = t("Language", "语言");
  return <Segments label={label} choices={choices} value={LANGUAGE} onChange={chooseLanguage} />;
}

function ThemeChoice() {
  const [theme, setTheme] = useState(chosenTheme);
  return (
    <Segments
      label={t("Colours", "外观")}
      choices={[
        { value: "system", label: t("Automatic", "跟随系统") },
        { value: "light", label: t("Light", "浅色") },
        { value: "dark", label: t("Dark", "深色") },
      ]}
      value={theme}
      onChange={(chosen) => {
        applyTheme(chosen);
        setTheme(chosen);
      }}
    />
  );
}

function PasswordChange() {
  const { mutate, error, isPending } = useMutation({
    mutationFn: (body: object) => call("/me/password", { method: "PUT", body }),
    onSuccess: () => keepToken(null),
  });
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        mutate(Object.fromEntries(new FormData(event.currentTarget)));
      }}
    >
      <Field label={t("Current password", "当前密码")}>
        <input name="current" type="password" autoComplete="current-password" required />
      </Field>
      <Field label={t("New password", "新密码")}>
        <input name="password" type="password" autoComplete="new-password" required />
      </Field>
      <Failure error={error} />
      <Button type="submit" look="primary" disabled={isPending}>
        {t("Change it and sign in again", "修改并重新登录")}
      </Button>
    </form>
  );
}

export function Account({ onClose }: { onClose(): void }) {
  const site = useSite();
  const { me, limitedBy, timezone } = site;
  const [isChanging, setChanging] = useState(false);
  async function signOut(): Promise<void> {
    // This browser forgets the session even if the server cannot be told.
    if (me.kind === "user") {
      await call("/session", { method: "DELETE" }).catch(() => {});
    }
    keepToken(null);
  }
  const footer = (
    <>
      {me.kind === "user" && !isChanging && (
        <Button icon={KeyRound} onClick={() => setChanging(true)}>
          {t("Change password", "修改密码")}
        </Button>
      )}
      <Button icon={LogOut} onClick={signOut}>
        {t("Sign out", "退出登录")}
      </Button>
    </>
  );
  return (
    <Panel title={me.name} onClose={onClose} footer={footer}>
      <Facts
        facts={[
          [t("Role", "角色"), ROLES[me.role]],
          [t("Limited by", "数据范围"), limitedBy.map((name) => nameOf(site, name)).join(", ")],
          [t("Time zone", "时区"), timezone],
          [t("Language", "语言"), <LanguageChoice key="language" />],
          [t("Colours", "外观"), <ThemeChoice key="theme" />],
        ]}
      />
      {isChanging && <PasswordChange />}
    </Panel>
  );
}
