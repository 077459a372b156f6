// Whether the wall can be believed, and the time. A clock that ticks also shows that it has not hung.
import { type ReactNode, useState } from "react";
import { useNow } from "../boards/Freshness.js";
import { t } from "../language/language.js";
import { formatDate, formatTime } from "../language/times.js";
import { type Standing, useStanding } from "./hooks.js";

export function Clock() {
  const now = useNow(1000);
  return (
    <time className="wall-clock" dateTime={now}>
      <span>{formatDate(now, { weekday: "short", month: "short", day: "numeric" })}</span>
      <strong>{now.slice(11)}</strong>
    </time>
  );
}

function Lost() {
  const [since] = useState(formatTime(useNow(60_000)));
  return t(`No connection since ${since}. Reconnecting…`, `${since} 起连接中断，正在重连…`);
}

export function Status({ clock }: { clock: string }) {
  const standing = useStanding(clock);
  const words: Record<Standing, ReactNode> = {
    connecting: t("Connecting…", "正在连接…"),
    live: t("Live", "实时"),
    behind: t(`As of ${formatTime(clock)}`, `数据截至 ${formatTime(clock)}`),
    lost: <Lost />,
  };
  return (
    <p className="wall-status" role="status" data-standing={standing}>
      {words[standing]}
    </p>
  );
}
