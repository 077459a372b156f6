import { BookOpen, Compass, MonitorPlay, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { groupBy } from "../../src/support/collections.js";
import { isAnalyst, type Site, useSite } from "../api/site.js";
import { SubjectSearch } from "../boards/Subject.js";
import { boardPath } from "../boards/view.js";
import { inLanguage, t } from "../language/language.js";

/** It tells of all rows, so it is not for those who are limited to some. */
export function hasConsole(site: Site): boolean {
  return isAnalyst(site) && site.limitedBy.length === 0;
}

export function MenuLink({ to, children }: { to: string; children: ReactNode }) {
  const [path] = useLocation();
  const isCurrent = `${encodeURI(path)}/`.startsWith(`${to}/`);
  return (
    <Link href={to} aria-current={isCurrent ? "page" : undefined}>
      {children}
    </Link>
  );
}

export function ToolLinks() {
  const site = useSite();
  return (
    <>
      <MenuLink to="/explore">
        <Compass aria-hidden />
        {t("Explore", "探索")}
      </MenuLink>
      <MenuLink to="/dictionary">
        <BookOpen aria-hidden />
        {t("Dictionary", "指标字典")}
      </MenuLink>
      {hasConsole(site) && (
        <MenuLink to="/console">
          <Wrench aria-hidden />
          {t("Console", "控制台")}
        </MenuLink>
      )}
    </>
  );
}

export function Searches() {
  const searched = useSite().boards.filter(({ search }) => search);
  return searched.map((board) => <SubjectSearch key={board.name} board={board} isInMenu />);
}

export function BoardLinks() {
  const groups = groupBy(useSite().boards, ({ group }) => inLanguage(group));
  return groups.map((boards) => {
    const heading = inLanguage(boards[0].group) ?? t("Boards", "看板");
    return (
      <div key={heading} className="menu">
        <p>{heading}</p>
        {boards.map(({ name, title, wall }) => (
          <MenuLink key={name} to={boardPath(name)}>
            <span className="grow clipped">{inLanguage(title)}</span>
            {wall && <MonitorPlay aria-hidden />}
          </MenuLink>
        ))}
      </div>
    );
  });
}
