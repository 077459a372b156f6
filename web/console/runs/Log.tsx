import { useLayoutEffect, useRef } from "react";
import type { RunLine } from "../../../src/server/routes/runs.js";
import { useAddress } from "../../api/address.js";
import { Segments } from "../../design/controls.js";
import { Empty } from "../../design/states.js";
import { Card } from "../../design/surfaces.js";
import { t } from "../../language/language.js";
import { chosenAmong } from "../addresses.js";
import { Search, useMatcher } from "../Search.js";
import { worded } from "../wording.js";
import "./log.css";

const LEVELS = [
  { value: "all", label: t("All", "全部") },
  { value: "problems", label: t("Problems", "仅问题") },
] as const;

const MARKS = {
  info: undefined,
  warning: { tone: "warning", word: t("warning", "警告") },
  error: { tone: "bad", word: t("error", "错误") },
};

/** A reader who has scrolled further up than this many pixels is left there. */
const NEAR_END = 40;
/** A log can have 20,000 lines, and is drawn again each second while it grows. */
const MOST_LINES = 2000;

function Lines({ lines }: { lines: readonly RunLine[] }) {
  const list = useRef<HTMLOListElement>(null);
  const isFollowing = useRef(true);
  useLayoutEffect(() => {
    if (list.current && isFollowing.current && lines.length > 0) {
      list.current.scrollTop = list.current.scrollHeight;
    }
  }, [lines.length]);
  function noteScroll({ scrollHeight, scrollTop, clientHeight }: HTMLElement): void {
    isFollowing.current = scrollHeight - scrollTop - clientHeight < NEAR_END;
  }
  return (
    <ol
      ref={list}
      className="log"
      aria-label={t("Log", "日志")}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take the keyboard.
      tabIndex={0}
      onScroll={(event) => noteScroll(event.currentTarget)}
    >
      {lines.slice(-MOST_LINES).map(({ at, level, text }, line) => (
        <li key={line} data-tone={MARKS[level]?.tone ?? "neutral"}>
          <time>{at.slice(11)}</time>
          <span>
            {MARKS[level] && <b>{MARKS[level].word} </b>}
            {worded(text)}
          </span>
        </li>
      ))}
    </ol>
  );
}

export function Log({ log }: { log: readonly RunLine[] }) {
  const address = useAddress();
  const matches = useMatcher();
  const shown = chosenAmong(LEVELS, address.get("level"));
  const lines = log.filter(
    ({ level, text }) => (shown === "all" || level !== "info") && matches(text, worded(text)),
  );
  const actions = (
    <>
      <Segments
        label={t("Lines", "显示范围")}
        choices={LEVELS}
        value={shown}
        onChange={(level) => address.set({ level }, { replace: true })}
      />
      <Search label={t("Find in the log", "搜索日志")} />
    </>
  );
  return (
    <Card title={t("Log", "日志")} actions={actions}>
      {lines.length > 0 ? <Lines lines={lines} /> : <Empty>{t("No lines", "暂无日志")}</Empty>}
      {lines.length > MOST_LINES && (
        <p className="quiet small">
          {t(
            `The last ${MOST_LINES} lines. A search finds earlier ones.`,
            `仅显示最后 ${MOST_LINES} 行，更早的内容可通过搜索查找。`,
          )}
        </p>
      )}
    </Card>
  );
}
