import { Compass, LayoutDashboard } from "lucide-react";
import { lazy, Suspense } from "react";
import { Redirect, Route, Switch, useRoute } from "wouter";
import { type Site, useSite } from "../api/site.js";
import { BoardPage } from "../boards/BoardPage.js";
import { boardPath } from "../boards/view.js";
import { Empty, Loading } from "../design/states.js";
import { Page } from "../design/surfaces.js";
import { t } from "../language/language.js";
import { Boundary } from "./Boundary.js";
import { Frame } from "./Frame.js";
import { hasConsole } from "./Menu.js";

const Explorer = lazy(() => import("../explorer/Explorer.js"));
const Dictionary = lazy(() => import("../dictionary/Dictionary.js"));
const Console = lazy(() => import("../console/Console.js"));
const Wall = lazy(() => import("../wall/Wall.js"));

export function Routes() {
  const site = useSite();
  const [, route] = useRoute("/boards/:name");
  const board = site.boards.find(({ name }) => name === route?.name);
  if (board?.wall) {
    return (
      <Boundary>
        <Suspense>
          <Wall key={board.name} board={board} />
        </Suspense>
      </Boundary>
    );
  }
  const waiting = (
    <div className="page">
      <Loading height={320} />
    </div>
  );
  return (
    <Frame>
      <Boundary>
        <Suspense fallback={waiting}>
          <Switch>
            <Route path="/" component={Home} />
            <Route path="/explore" component={Explorer} />
            <Route path="/dictionary" nest component={Dictionary} />
            {hasConsole(site) && <Route path="/console" nest component={Console} />}
            <Route>{board ? <BoardPage key={board.name} board={board} /> : <Missing />}</Route>
          </Switch>
        </Suspense>
      </Boundary>
    </Frame>
  );
}

/** Someone who is limited to a store or a region starts on the board about one of those. */
function firstBoard({ boards, limitedBy }: Site) {
  const plain = boards.filter(({ wall, search }) => !wall && !search);
  const isTheirs = (subject: string | undefined) =>
    limitedBy.some((name) => [subject, `${subject}_id`, `${subject}_name`].includes(name));
  return plain.find(({ subject }) => isTheirs(subject)) ?? plain[0] ?? boards[0];
}

function Home() {
  const site = useSite();
  const board = firstBoard(site);
  if (board || site.metrics.size > 0) {
    return <Redirect to={board ? boardPath(board.name) : "/explore"} replace />;
  }
  return (
    <Page title={site.name}>
      <Empty icon={LayoutDashboard}>
        {site.clock === null
          ? t("Boards appear here after the first run.", "首次运行完成后，看板会显示在这里。")
          : t("There are no metrics for you yet.", "暂时没有你可以查看的指标。")}
      </Empty>
    </Page>
  );
}

function Missing() {
  return (
    <Page title={t("Not found", "页面不存在")}>
      <Empty icon={Compass}>
        {t(
          "There is no such page, or your access does not reach it.",
          "该页面不存在，或你无权查看。",
        )}
      </Empty>
    </Page>
  );
}
