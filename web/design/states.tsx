// What stands in place of content: while it loads, when there is none, and when it failed.
import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, Inbox, Info, type LucideIcon } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import type { Problem } from "../../src/support/problem.js";
import { ApiError } from "../api/client.js";
import { t } from "../language/language.js";
import { Button } from "./controls.js";
import type { Tone } from "./surfaces.js";
import "./states.css";

export function Loading({ height }: { height?: number | undefined }) {
  const style = { "--height": height && `${height}px` } as CSSProperties;
  return (
    <div className="loading" style={style} role="status" aria-busy>
      <span className="unseen">{t("Loading", "加载中")}</span>
    </div>
  );
}

export function Empty({
  icon: Icon = Inbox,
  children,
}: {
  icon?: LucideIcon;
  children: ReactNode;
}) {
  return (
    <div className="empty">
      <Icon aria-hidden />
      {children}
    </div>
  );
}

interface NoticeProps {
  tone?: Tone;
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone = "info", action, children }: NoticeProps) {
  const Icon = tone === "bad" || tone === "warning" ? CircleAlert : Info;
  return (
    <div className="notice" data-tone={tone} role={tone === "bad" ? "alert" : "status"}>
      <Icon aria-hidden />
      <div className="grow">{children}</div>
      {action}
    </div>
  );
}

function textOf({ place, cause, remedy }: Problem): string {
  const where = place && [place.file, place.line].filter(Boolean).join(":");
  return `${where ? `${where}: ` : ""}${cause} ${remedy}`;
}

export function Problems({
  problems,
  ...notice
}: { problems: readonly Problem[] } & Partial<NoticeProps>) {
  const texts = [...new Set(problems.map(textOf))];
  if (texts.length === 0) {
    return null;
  }
  return (
    <Notice tone="warning" {...notice}>
      {texts.map((text) => (
        <p key={text}>{text}</p>
      ))}
    </Notice>
  );
}

/** Shows nothing without an error. */
export function Failure({ error, onRetry }: { error: Error | null; onRetry?: () => unknown }) {
  if (!error) {
    return null;
  }
  const problems =
    error instanceof ApiError ? error.problems : [{ cause: error.message, remedy: "" }];
  const action = onRetry && <Button onClick={onRetry}>{t("Try again", "重试")}</Button>;
  return <Problems tone="bad" problems={problems} action={action} />;
}

export type Pending<Answer> = Pick<
  UseQueryResult<Answer>,
  "data" | "error" | "isPlaceholderData"
> & {
  refetch(): unknown;
};

interface LoadedProps<Answer> {
  query: Pending<Answer>;
  /** Kept free while it loads. */
  height?: number;
  children(answer: Answer): ReactNode;
}

/** An earlier answer stays, greyed, while the next one is on its way or cannot be had. */
export function Loaded<Answer>({ query, height, children }: LoadedProps<Answer>) {
  const { data, error, isPlaceholderData, refetch } = query;
  if (data === undefined) {
    return error ? (
      <Failure error={error} onRetry={() => refetch()} />
    ) : (
      <Loading height={height} />
    );
  }
  // The shell tells of a lost connection once, for all.
  const isUnreached = error instanceof ApiError && error.status === 0;
  return (
    <>
      {!isUnreached && <Failure error={error} onRetry={() => refetch()} />}
      <div
        className={`stack grow ${isPlaceholderData || error ? "outdated" : ""}`}
        aria-busy={isPlaceholderData}
      >
        {children(data)}
      </div>
    </>
  );
}
