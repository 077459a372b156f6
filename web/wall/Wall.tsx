// A board that fills a screen: figures on top, floors below them, and all else at the side.
import { ArrowLeft, Languages, Maximize } from "lucide-react";
import { Link } from "wouter";
import type { ShownBoard, ShownTile } from "../../src/app/boards.js";
import { periodOf } from "../../src/boards/period.js";
import { questionOf } from "../../src/boards/question.js";
import { useSite } from "../api/site.js";
import { Freshness } from "../boards/Freshness.js";
import { daysLabel, periodLabel } from "../boards/period-words.js";
import { SubjectPicker, WithSubject } from "../boards/Subject.js";
import { limitsOf, metricsOf } from "../boards/scope.js";
import { Tiles } from "../boards/Tiles.js";
import { type ChosenView, useView } from "../boards/view.js";
import { IconButton } from "../design/controls.js";
import { useTitle } from "../design/surfaces.js";
import { chooseLanguage, inLanguage, t } from "../language/language.js";
import { OpenNumber } from "../number/address.js";
import Floor from "./Floor.js";
import { Leaders } from "./Leaders.js";
import { Clock, Status } from "./Status.js";
import "./wall.css";

function toggleFullScreen(): void {
  void (document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen());
}

function Controls() {
  const back = t("Back to the boards", "返回看板");
  return (
    <nav className="wall-controls" aria-label={t("Wall screen", "大屏")}>
      <Link href="/" className="button plain icon" aria-label={back} title={back}>
        <ArrowLeft aria-hidden />
      </Link>
      <IconButton
        icon={Languages}
        label={t("中文", "English")}
        onClick={() => chooseLanguage(t("zh", "en"))}
      />
      {document.fullscreenEnabled && (
        <IconButton icon={Maximize} label={t("Full screen", "全屏")} onClick={toggleFullScreen} />
      )}
    </nav>
  );
}

function Parts({ board, view }: { board: ShownBoard; view: ChosenView }) {
  const site = useSite();
  function part(tile: ShownTile) {
    if (tile.show !== "floor" && tile.show !== "ranking") {
      return <Tiles key={tile.number} board={{ ...board, tiles: [tile] }} view={view} />;
    }
    const Kind = tile.show === "floor" ? Floor : Leaders;
    const metrics = metricsOf(site, { tiles: [tile] });
    const question = questionOf(tile, metrics, view);
    return <Kind key={tile.number} board={board.name} {...{ tile, metrics, question, view }} />;
  }
  const figures = board.tiles.filter(({ show }) => show === "figures");
  const floors = board.tiles.filter(({ show }) => show === "floor");
  const others = board.tiles.filter((tile) => !figures.includes(tile) && !floors.includes(tile));
  return (
    <>
      {figures.map(part)}
      <div className="wall-body">
        {floors.map(part)}
        {others.length > 0 && <div className="wall-side">{others.map(part)}</div>}
      </div>
    </>
  );
}

export default function Wall({ board }: { board: ShownBoard }) {
  const site = useSite();
  const view = useView(board);
  const metrics = metricsOf(site, board);
  const title = inLanguage(board.title) ?? board.name;
  const limits = limitsOf(site, board.subject).join(" · ");
  useTitle(title);
  return (
    <main className="wall">
      <header>
        {board.subject && <SubjectPicker name={board.subject} view={view} metrics={metrics} />}
        <div className="wall-title">
          <h1>{title}</h1>
          <span title={daysLabel(periodOf(view.period, view.clock), view.clock)}>
            {periodLabel(view.period)}
          </span>
          {limits && (
            <span className="limits" title={limits}>
              {limits}
            </span>
          )}
        </div>
        <Controls />
        <Freshness metrics={metrics.map(({ name }) => name)} />
        <Status clock={view.clock} />
        <Clock />
      </header>
      <WithSubject board={board} view={view} metrics={metrics}>
        <Parts board={board} view={view} />
      </WithSubject>
      <OpenNumber preferred={board.filters} />
    </main>
  );
}
