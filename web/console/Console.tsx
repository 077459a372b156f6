import { lazy, Suspense } from "react";
import { Link, Route, Switch, useLocation } from "wouter";
import { Empty, Loading } from "../design/states.js";
import { Page } from "../design/surfaces.js";
import { t } from "../language/language.js";
import { Access } from "./access/Access.js";
import { consoleAddress } from "./addresses.js";
import { AdvicePage } from "./advice/AdvicePage.js";
import { Checks } from "./Checks.js";
import { Exports } from "./Exports.js";
import { LineagePage } from "./lineage/LineagePage.js";
import { SearchPage } from "./lineage/SearchPage.js";
import { Overview } from "./Overview.js";
import { useIsAdmin } from "./queries.js";
import { RunPage } from "./runs/RunPage.js";
import { Runs } from "./runs/Runs.js";
import { SourcePage } from "./sources/SourcePage.js";
import { Sources } from "./sources/Sources.js";
import { TablePage } from "./tables/TablePage.js";
import { Tables } from "./tables/Tables.js";
import "./console.css";

const Sql = lazy(() => import("./sql/Sql.js"));

const PARTS = [
  { path: "", label: t("Overview", "总览") },
  { path: "/runs", label: t("Runs", "运行") },
  { path: "/tables", label: t("Tables", "数据表") },
  { path: "/search", label: t("Search", "搜索") },
  { path: "/sources", label: t("Sources", "数据源") },
  { path: "/checks", label: t("Checks", "质量检查") },
  { path: "/exports", label: t("Exports", "导出") },
  { path: "/advice", label: t("Advice", "优化") },
  { path: "/sql", label: "SQL" },
  { path: "/access", label: t("Access", "权限"), isForAdmins: true },
];

function Parts() {
  const [location] = useLocation();
  const isAdmin = useIsAdmin();
  const [current = ""] = /^\/[^/]+/.exec(location) ?? [];
  return (
    <nav className="tabs console-parts" aria-label={t("Console", "控制台")}>
      {PARTS.filter(({ isForAdmins }) => isAdmin || !isForAdmins).map(({ path, label }) => (
        <Link
          key={path}
          href={consoleAddress(path)}
          aria-current={path === current ? "page" : undefined}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}

export default function Console() {
  return (
    <div className="console">
      <Parts />
      <Suspense fallback={<Loading height={400} />}>
        <Switch>
          <Route path="/" component={Overview} />
          <Route path="/runs" component={Runs} />
          <Route path="/runs/:id">{({ id }) => <RunPage key={id} id={id} />}</Route>
          <Route path="/tables" component={Tables} />
          <Route path="/tables/:name">{({ name }) => <TablePage key={name} name={name} />}</Route>
          <Route path="/search" component={SearchPage} />
          <Route path="/lineage" component={LineagePage} />
          <Route path="/sources" component={Sources} />
          <Route path="/sources/:name">{({ name }) => <SourcePage key={name} name={name} />}</Route>
          <Route path="/checks" component={Checks} />
          <Route path="/exports" component={Exports} />
          <Route path="/advice" component={AdvicePage} />
          <Route path="/sql" component={Sql} />
          <Route path="/access" component={Access} />
          <Route>
            <Page title={t("Not found", "页面不存在")}>
              <Empty>{t("The console has no such page.", "控制台中没有这个页面。")}</Empty>
            </Page>
          </Route>
        </Switch>
      </Suspense>
    </div>
  );
}
