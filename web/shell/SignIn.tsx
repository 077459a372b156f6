import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { ApiError, call } from "../api/client.js";
import { hasSessionLapsed, keepToken } from "../api/session.js";
import { Button, Field } from "../design/controls.js";
import { Failure, Notice } from "../design/states.js";
import { Card, useTitle } from "../design/surfaces.js";
import { t } from "../language/language.js";
import { LanguageChoice } from "./Account.js";
import mark from "./mark.svg";

export function Entrance({ children }: { children: ReactNode }) {
  return (
    <main className="entrance stack">
      <h1 className="row">
        <img src={mark} alt="" width={32} height={32} />
        Tallyhouse
      </h1>
      {children}
    </main>
  );
}

async function tokenFor(form: FormData): Promise<string> {
  const token = form.get("token")?.toString().trim();
  if (token) {
    await call("/me", { headers: { authorization: `Bearer ${token}` } });
    return token;
  }
  const body = Object.fromEntries(form);
  return (await call<{ token: string }>("/session", { method: "POST", body })).token;
}

export function SignIn() {
  useTitle(t("Sign in", "登录"));
  const [hasToken, setHasToken] = useState(false);
  const { mutate, error, isPending } = useMutation({
    mutationFn: tokenFor,
    onSuccess: (token) => keepToken(token),
  });
  const isWrong = error instanceof ApiError && error.status === 401;
  const wrong = hasToken
    ? t("This token is unknown or has expired.", "令牌无效或已过期。")
    : t("The name or the password is wrong.", "用户名或密码错误。");
  return (
    <Entrance>
      {hasSessionLapsed() && (
        <Notice>{t("Your sign-in has expired or was ended.", "登录已过期或已被终止。")}</Notice>
      )}
      <Card>
        <form
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            mutate(new FormData(event.currentTarget));
          }}
        >
          {hasToken ? (
            <Field label={t("Token", "令牌")}>
              <input name="token" type="password" autoComplete="off" required />
            </Field>
          ) : (
            <>
              <Field label={t("Name", "用户名")}>
                <input name="name" autoComplete="username" autoCapitalize="none" required />
              </Field>
              <Field label={t("Password", "密码")}>
                <input name="password" type="password" autoComplete="current-password" required />
              </Field>
            </>
          )}
          {isWrong ? <Notice tone="bad">{wrong}</Notice> : <Failure error={error} />}
          <Button type="submit" look="primary" disabled={isPending}>
            {t("Sign in", "登录")}
          </Button>
          <Button look="plain" onClick={() => setHasToken(!hasToken)}>
            {hasToken ? t("Use a password", "使用密码") : t("Use a token", "使用令牌")}
          </Button>
        </form>
      </Card>
      <LanguageChoice />
    </Entrance>
  );
}
