// The menu: at the side on a desk, and under the thumb on a phone.
import { CircleUser, LayoutDashboard } from "lucide-react";
import { type ReactNode, useContext, useEffect, useRef, useState } from "react";
import { Link, useLocation, useSearch } from "wouter";
import { ConnectionContext } from "../api/live.js";
import { useSite } from "../api/site.js";
import { Panel } from "../design/Panel.js";
import { Notice } from "../design/states.js";
import { t } from "../language/language.js";
import { Account } from "./Account.js";
import { BoardLinks, Searches, ToolLinks } from "./Menu.js";
import mark from "./mark.svg";
import "./shell.css";

const LOST = t(
  "The connection to the server is lost, so what you see may be out of date. Reconnecting…",
  "与服务器的连接已断开，当前内容可能不是最新。正在重新连接…",
);

/** Not by `scrollIntoView`, after which the next Tab would start from there. */
function revealCurrent(list: HTMLElement | null): void {
  const link = list?.querySelector("[aria-current]")?.getBoundingClientRect();
  const room = list?.getBoundingClientRect();
  if (link && room && (link.top < room.top || link.bottom > room.bottom)) {
    list?.scrollBy(0, link.top - room.top - room.height / 2);
  }
}

export function Frame({ children }: { children: ReactNode }) {
  const { name, me } = useSite();
  const connection = useContext(ConnectionContext);
  const [path] = useLocation();
  const search = useSearch();
  const [open, setOpen] = useState<"boards" | "account">();
  const close = () => setOpen(undefined);
  // Going anywhere closes the menu.
  useEffect(close, [path, search]);
  // A new page starts at its top.
  useEffect(() => void scrollTo(0, 0), [path]);
  const boards = useRef<HTMLDivElement>(null);
  useEffect(() => revealCurrent(boards.current), [path]);
  return (
    <div className="frame">
      <a className="skip button" href="#content">
        {t("Skip to the content", "跳到正文")}
      </a>
      <nav className="side-menu" aria-label={t("Menu", "菜单")}>
        <Link href="/" className="brand">
          <img src={mark} alt="" width={24} height={24} />
          <span className="clipped">{name}</span>
        </Link>
        <Searches />
        <div className="menu">
          <ToolLinks />
        </div>
        <div ref={boards} className="boards stack">
          <BoardLinks />
        </div>
        <div className="menu">
          <button type="button" onClick={() => setOpen("account")}>
            <CircleUser aria-hidden />
            <span className="clipped">{me.name}</span>
          </button>
        </div>
      </nav>
      <main id="content" tabIndex={-1}>
        {connection === "lost" && <Notice tone="warning">{LOST}</Notice>}
        {children}
      </main>
      <nav className="bottom-menu" aria-label={t("Menu", "菜单")}>
        <button
          type="button"
          aria-current={path.startsWith("/boards/") || undefined}
          onClick={() => setOpen("boards")}
        >
          <LayoutDashboard aria-hidden />
          {t("Boards", "看板")}
        </button>
        <ToolLinks />
        <button type="button" onClick={() => setOpen("account")}>
          <CircleUser aria-hidden />
          {t("Me", "我的")}
        </button>
      </nav>
      {open === "account" && <Account onClose={close} />}
      {open === "boards" && (
        <Panel title={t("Boards", "看板")} onClose={close}>
          <Searches />
          <BoardLinks />
        </Panel>
      )}
    </div>
  );
}
