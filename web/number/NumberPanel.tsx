// One number, opened: what it is made of, what it means, how it is computed, and from which rows.
import { Compass } from "lucide-react";
import { Link } from "wouter";
import type { ShownTile } from "../../src/app/boards.js";
import type { MetricEntry } from "../../src/app/catalog.js";
import { questionOf, TIME, type TileQuestion } from "../../src/boards/question.js";
import { unique } from "../../src/support/collections.js";
import { isPeriodName } from "../../src/support/period-names.js";
import { withParameters } from "../api/client.js";
import { useApi } from "../api/hooks.js";
import { isAnalyst, useSite } from "../api/site.js";
import { parametersOf, useFigures } from "../boards/asking.js";
import { Filters } from "../boards/Filters.js";
import { COMPARISONS, daysLabel } from "../boards/period-words.js";
import { Tiles } from "../boards/Tiles.js";
import { Change } from "../boards/tiles/parts.js";
import { doubtsAmong, unfinishedNotes } from "../boards/tiles/Warnings.js";
import { type ChosenView, filtersIn, filterTexts, useView } from "../boards/view.js";
import { CopyButton, Select, Tabs } from "../design/controls.js";
import { Panel } from "../design/Panel.js";
import { Loaded, Notice, Problems } from "../design/states.js";
import { Code } from "../design/surfaces.js";
import { dimensionChoices, tileOf } from "../explorer/choices.js";
import { formatFigure, isFigure, unitOf } from "../language/figures.js";
import { t } from "../language/language.js";
import { labelOf, nameOf } from "../language/terms.js";
import { closeNumber } from "./address.js";
import { Definition } from "./Definition.js";
import { DetailRows } from "./DetailRows.js";
import "./number.css";

export interface NumberProps {
  metric: MetricEntry;
  question: TileQuestion;
  view: ChosenView;
}

/** The number's own period and filters, which leave those of the page behind it alone. */
function useNumberView(): ChosenView {
  const { address, clock } = useView({ period: "all", periods: [], compare: "none", where: {} });
  const [during = "", against] = [address.get("during"), address.get("against")];
  const where = filtersIn(address.all("at"));
  return {
    ...{ address, clock, where, fixed: {} },
    period: isPeriodName(during) ? during : "all",
    compare: against === "prev" || against === "yoy" ? against : undefined,
    filter: (name, values) =>
      address.set({ at: filterTexts({ ...where, [name]: [...values] }), split: undefined }),
  };
}

export default function NumberPanel({
  metric,
  preferred,
}: {
  metric: MetricEntry;
  preferred: readonly string[];
}) {
  const site = useSite();
  const view = useNumberView();
  const props = { metric, view, question: questionOf({ where: {} }, [metric], view) };
  const parts = [
    {
      value: "breakdown",
      label: t("Breakdown", "拆解"),
      content: <Breakdown {...props} preferred={preferred} />,
    },
    { value: "definition", label: t("Definition", "口径"), content: <Definition {...props} /> },
    { value: "sql", label: "SQL", content: <Sql {...props} /> },
    ...(isAnalyst(site)
      ? [{ value: "rows", label: t("Rows", "明细"), content: <DetailRows {...props} /> }]
      : []),
  ];
  const part = parts.find(({ value }) => value === view.address.get("part")) ?? parts[0];
  return (
    <Panel isSide title={labelOf(metric)} onClose={() => closeNumber(view.address)}>
      <Headline {...props} />
      <Tabs
        label={t("About this number", "关于这个数字")}
        choices={parts}
        value={part?.value}
        onChange={(chosen) => view.address.set({ part: chosen }, { replace: true })}
      />
      {part?.content}
    </Panel>
  );
}

function Headline({ metric, question, view }: NumberProps) {
  const site = useSite();
  const explored = {
    metrics: metric.name,
    period: view.period,
    compare: view.compare ?? "none",
    where: filterTexts(question.where),
  };
  return (
    <>
      <Loaded query={useFigures(question)} height={64}>
        {({ rows: [row], warnings }) => {
          const [cell, before] = [row?.[metric.name], row?.[`${metric.name}.prev`]];
          return (
            <>
              <div>
                <p className="headline">
                  <data value={String(cell ?? "")}>{formatFigure(site, metric, cell)}</data>{" "}
                  <span className="quiet">{unitOf(site, metric)}</span>
                </p>
                <p className="quiet">
                  {metric.takesRange ? daysLabel(question.period, view.clock) : t("Now", "当前")}
                  {question.compare && isFigure(before) && (
                    <>
                      {" · "}
                      <Change metric={metric} row={row} /> {COMPARISONS[question.compare]} (
                      {formatFigure(site, metric, before)})
                    </>
                  )}
                </p>
              </div>
              {unfinishedNotes(warnings).map((note) => (
                <Notice key={note}>{note}</Notice>
              ))}
              <Problems problems={doubtsAmong(warnings)} />
            </>
          );
        }}
      </Loaded>
      <div className="row">
        <Filters offered={[]} view={view} metrics={[metric]} />
        <Link className="button" href={withParameters("/explore", explored)}>
          <Compass aria-hidden />
          {t("Explore", "探索")}
        </Link>
      </div>
    </>
  );
}

function Breakdown({
  metric,
  question,
  view,
  preferred,
}: NumberProps & { preferred: readonly string[] }) {
  const site = useSite();
  const offered = dimensionChoices(site, [metric]);
  const names = unique([
    ...preferred.filter((name) => metric.dimensions.includes(name)),
    ...offered,
  ]);
  const choices = [...names, ...(metric.hasTime ? [TIME] : [])];
  const split =
    choices.find((name) => name === view.address.get("split")) ??
    choices.find((name) => question.where[name]?.length !== 1);
  if (split === undefined) {
    return (
      <p className="quiet">{t("This number cannot be split further.", "这个数字无法继续拆解。")}</p>
    );
  }
  const shape: Partial<ShownTile> =
    split === TIME ? { show: "line" } : { show: "ranking", by: [split] };
  return (
    <>
      <div className="row">
        <span className="quiet">{t("Split by", "拆解维度")}</span>
        <Select
          label={t("Split by", "拆解维度")}
          choices={choices.map((value) => ({ value, label: nameOf(site, value) }))}
          value={split}
          onChange={(chosen) => view.address.set({ split: chosen }, { replace: true })}
        />
      </div>
      <Tiles
        board={{ name: "", tiles: [tileOf({ metrics: [metric.name], width: 12, ...shape })] }}
        view={view}
      />
    </>
  );
}

function Sql({ question }: NumberProps) {
  const query = useApi<{ sql: string }>("/metrics/sql", parametersOf(question));
  return (
    <Loaded query={query} height={240}>
      {({ sql }) => (
        <>
          <Code>{sql}</Code>
          <div className="row">
            <CopyButton text={sql} />
          </div>
        </>
      )}
    </Loaded>
  );
}
