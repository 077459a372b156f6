// What all tiles share: a title, and word of whatever limits their figures.

import { useMutation } from "@tanstack/react-query";
import { CircleAlert, Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ShownTile } from "../../../src/app/boards.js";
import type { MetricEntry } from "../../../src/app/catalog.js";
import { periodOf } from "../../../src/boards/period.js";
import type { TileQuestion } from "../../../src/boards/question.js";
import type { Warning } from "../../../src/metrics/whole-periods.js";
import type { Grain } from "../../../src/support/grains.js";
import { download, type Parameters, withParameters } from "../../api/client.js";
import { type Site, useSite } from "../../api/site.js";
import { Button, IconButton } from "../../design/controls.js";
import { Panel } from "../../design/Panel.js";
import { Empty, Failure, Problems } from "../../design/states.js";
import { Badge, Card } from "../../design/surfaces.js";
import { inLanguage, t } from "../../language/language.js";
import { labelOf, nameOf } from "../../language/terms.js";
import { daysLabel } from "../period-words.js";
import type { ChosenView } from "../view.js";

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

const UNFINISHED: Partial<Record<Grain, string>> = {
  day: t("Today so far meets a whole day", "今日未结束，对比的是全天"),
  month: t("The month is not over", "本月未结束"),
  quarter: t("The quarter is not over", "本季度未结束"),
  year: t("The year is not over", "本年未结束"),
};

export function unfinishedNotes(warnings: readonly Warning[] = []): string[] {
  return warnings.flatMap(({ unfinished }) => (unfinished && UNFINISHED[unfinished]) ?? []);
}

/** Those about the data itself, such as a batch that is held. */
export function doubtsAmong(warnings: readonly Warning[] = []): Warning[] {
  return warnings.filter(({ unfinished }) => !unfinished);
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

export function Warnings({ warnings }: { warnings: readonly Warning[] | undefined }) {
  const problems = doubtsAmong(warnings);
  const [isOpen, setOpen] = useState(false);
  if (problems.length === 0) {
    return null;
  }
  const title = t("Read these figures with care", "这些数字需要留意");
  return (
    <>
      <button type="button" className="warnings" title={title} onClick={() => setOpen(true)}>
        <Badge tone="warning">
          <CircleAlert aria-hidden />
          {t("Doubtful", "存疑")}
        </Badge>
      </button>
      {isOpen && (
        <Panel title={title} onClose={() => setOpen(false)}>
          <Problems problems={problems} />
        </Panel>
      )}
    </>
  );
}

export interface Downloadable {
  path: string;
  parameters: Parameters;
}

export function Downloads({ path, parameters, name }: Downloadable & { name: string }) {
  const [isOpen, setOpen] = useState(false);
  const { mutate, error, isPending } = useMutation({
    mutationFn: (format: string) =>
      download(
        withParameters(path, { ...parameters, limit: undefined, format }),
        `${name}.${format}`,
      ),
    onSuccess: () => setOpen(false),
  });
  const label = t(`Download ${name}`, `下载${name}`);
  return (
    <>
      <IconButton icon={Download} label={label} onClick={() => setOpen(true)} />
      {isOpen && (
        <Panel title={label} onClose={() => setOpen(false)}>
          <p className="quiet">{t("All rows, with every digit.", "包含全部行，数值不作舍入。")}</p>
          <div className="choice-grid">
            <Button disabled={isPending} onClick={() => mutate("xlsx")}>
              Excel
            </Button>
            <Button disabled={isPending} onClick={() => mutate("csv")}>
              CSV
            </Button>
          </div>
          <Failure error={error} />
        </Panel>
      )}
    </>
  );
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

/** How many rows are shown, and a button for more of them. */
export function useLimit({ tile, view }: TileProps, usual: number): [number, ReactNode] {
  const key = `rows${tile.number}`;
  const asked = Number(view.address.get(key));
  const limit = Number.isInteger(asked) && asked > 0 ? asked : (tile.limit ?? usual);
  const more = (
    <Button look="plain" onClick={() => view.address.set({ [key]: limit * 3 }, { replace: true })}>
      {t("Show more", "显示更多")}
    </Button>
  );
  return [limit, more];
}

/** The order that the reader chose among `sortable`, and a way to choose or to turn it. */
export function useOrder({ tile, view }: TileProps, sortable: readonly string[], usual: string[]) {
  const key = `order${tile.number}`;
  const isSortable = (term: string) => sortable.includes(term.replace(/^-/, ""));
  const [order = usual] = [view.address.all(key), tile.order]
    .map((terms) => terms.filter(isSortable))
    .filter((terms) => terms.length > 0);
  function sortBy(name: string): void {
    view.address.set({ [key]: order[0] === `-${name}` ? name : `-${name}` }, { replace: true });
  }
  return { order, sortBy };
}

export type Ordering = ReturnType<typeof useOrder>;
