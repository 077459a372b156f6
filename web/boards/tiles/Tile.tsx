// What all tiles share: a title, and word of whatever limits their figures.
import type { ReactNode } from "react";
import type { ShownTile } from "../../../src/app/boards.js";
import type { MetricEntry } from "../../../src/app/catalog.js";
import { periodOf } from "../../../src/boards/period.js";
import type { TileQuestion } from "../../../src/boards/question.js";
import type { Warning } from "../../../src/metrics/whole-periods.js";
import { type Site, useSite } from "../../api/site.js";
import { Empty } from "../../design/states.js";
import { Card } from "../../design/surfaces.js";
import { inLanguage, t } from "../../language/language.js";
import { labelOf, nameOf } from "../../language/terms.js";
import { daysLabel } from "../period-words.js";
import type { ChosenView } from "../view.js";
import { type Downloadable, Downloads } from "./Downloads.js";
import { unfinishedNotes, Warnings } from "./Warnings.js";

export interface TileProps {
  board: string;
  tile: ShownTile;
  metrics: MetricEntry[];
  question: TileQuestion;
  view: ChosenView;
}

export function titleOf({ tile, metrics }: TileProps): string {
  return inLanguage(tile.title) ?? metrics.map(labelOf).join(t(", ", "、"));
}

/** Where a tile departs from what the reader chose. */
export function departures(site: Site, props: TileProps, warnings?: readonly Warning[]): string {
  const { tile, metrics, question, view } = props;
  const chosen = periodOf(view.period, view.clock);
  const { period, ignored } = question;
  const notes: string[] = [];
  if (!metrics.some(({ takesRange }) => takesRange)) {
    notes.push(view.period === "all" ? "" : t("Now", "当前"));
  } else if (tile.period === "all") {
    notes.push(view.period === "all" ? "" : t("For any period", "不受所选时间限制"));
  } else if (tile.period || period.from !== chosen.from || period.to !== chosen.to) {
    notes.push(daysLabel(period, view.clock));
  }
  const names = ignored.map((name) => nameOf(site, name)).join(t(", ", "、"));
  notes.push(names && t(`Not filtered by ${names.toLowerCase()}`, `未按${names}筛选`));
  return [...notes, ...unfinishedNotes(warnings)].filter(Boolean).join(" · ");
}

interface FrameProps {
  of: TileProps;
  title?: string;
  /** Beside the title. */
  note?: string | undefined;
  warnings: readonly Warning[] | undefined;
  file?: Downloadable;
  children: ReactNode;
}

export function TileFrame({ of, title = titleOf(of), note, warnings, file, children }: FrameProps) {
  const site = useSite();
  const notes = [note, departures(site, of, warnings)].filter(Boolean).join(" · ");
  const heading = (
    <>
      <span className="tile-title">{title}</span>{" "}
      {notes && <span className="tile-note">{notes}</span>}
    </>
  );
  const actions = (
    <>
      <Warnings warnings={warnings} />
      {file && <Downloads {...file} name={title} />}
    </>
  );
  return (
    <Card title={heading} actions={actions}>
      {children}
    </Card>
  );
}

export function NoData() {
  return (
    <Empty>{t("Nothing for this period and these filters", "所选时间和条件下暂无数据")}</Empty>
  );
}
