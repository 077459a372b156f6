// Headline figures, each with its comparison and its trend.
import { scaleLinear } from "d3-scale";
import { area, line } from "d3-shape";
import type { MetricEntry } from "../../../src/app/catalog.js";
import { questionOf } from "../../../src/boards/question.js";
import { groupBy } from "../../../src/support/collections.js";
import type { Row } from "../../api/client.js";
import { useSite } from "../../api/site.js";
import { Failure, Loading } from "../../design/states.js";
import { formatFigure, isFigure, unitOf } from "../../language/figures.js";
import { inLanguage, t } from "../../language/language.js";
import { labelOf } from "../../language/terms.js";
import { openNumber } from "../../number/address.js";
import { useFigures, withoutComparison } from "../asking.js";
import { COMPARISONS } from "../period-words.js";
import { Change } from "./parts.js";
import { byKey, periodsIn, valuesOver } from "./series.js";
import { departures, type TileProps } from "./Tile.js";
import { Warnings } from "./Warnings.js";

export function Figures(props: TileProps) {
  const { tile, metrics, view } = props;
  // Those that can be asked alike share one query.
  const alike = groupBy(metrics, (metric) => ({
    ...questionOf(tile, [metric], view),
    metrics: [],
    whole: metric.whole,
  }));
  return (
    <>
      {tile.title && <h2>{inLanguage(tile.title)}</h2>}
      <div className="figures" data-count={metrics.length}>
        {metrics.map((metric) => {
          const group = alike.find((members) => members.includes(metric)) ?? [metric];
          const question = questionOf(tile, group, view);
          return <Figure key={metric.name} {...{ ...props, metric, question }} metrics={group} />;
        })}
      </div>
    </>
  );
}

function Figure({ metric, ...props }: TileProps & { metric: MetricEntry }) {
  const { question, view } = props;
  const site = useSite();
  const { data, error, refetch } = useFigures(question);
  const hasTrend =
    props.tile.trend !== false &&
    question.hasTime &&
    periodsIn(question.period.grain, question.period, []).length !== 1;
  const trend = useFigures(hasTrend ? withoutComparison(question) : undefined, {
    by: [question.period.grain],
  });
  const [row] = data?.rows ?? [];
  const cell = row?.[metric.name];
  // English units are plurals.
  const hasUnit = isFigure(cell) && t(Number(cell) !== 1, true);
  const isCompared = question.compare && isFigure(row?.[`${metric.name}.change`]);
  const comparison = isCompared && question.compare && COMPARISONS[question.compare];
  const uncompared = data && question.compare && t("No earlier figure", "对比期无数据");
  const note = departures(site, props, data?.warnings);
  return (
    <div className="figure card" data-metric={metric.name}>
      <div className="figure-label">
        <span title={inLanguage(metric.definition)}>{labelOf(metric)}</span>
        <Warnings warnings={data?.warnings} />
      </div>
      {!data &&
        (error ? <Failure error={error} onRetry={() => refetch()} /> : <Loading height={52} />)}
      {data && (
        <button
          type="button"
          className={`figure-value ${error ? "outdated" : ""}`}
          title={formatFigure(site, metric, cell)}
          onClick={() => openNumber(view.address, metric.name, question)}
        >
          <data value={String(cell ?? "")}>{formatFigure(site, metric, cell, "brief")}</data>{" "}
          <span className="unit">{hasUnit && unitOf(site, metric)}</span>
        </button>
      )}
      <p className="figure-note">
        <Change metric={metric} row={row} /> {comparison || uncompared}
      </p>
      {note && <p className="figure-note">{note}</p>}
      {hasTrend && (
        <div className="sparkline" aria-busy={trend.isLoading}>
          {trend.data && <Sparkline {...props} metric={metric} rows={trend.data.rows} />}
        </div>
      )}
    </div>
  );
}

function Sparkline({
  metric,
  rows,
  question,
  view,
}: TileProps & { metric: MetricEntry; rows: Row[] }) {
  const { grain } = question.period;
  const begun = periodsIn(grain, question.period, rows).filter((period) => period <= view.clock);
  // The period that is under way would end every trend with a fall.
  const isUnderWay = (question.period.to ?? view.clock) >= view.clock.slice(0, 10);
  const periods = isUnderWay ? begun.slice(0, -1) : begun;
  const values = valuesOver(periods, byKey(rows, grain), metric, view.clock);
  const points = values.flatMap((value, at): [number, number][] =>
    value === undefined ? [] : [[at, value]],
  );
  if (points.length < 2) {
    return null;
  }
  const heights = points.map(([, value]) => value);
  const x = scaleLinear([0, periods.length - 1], [0, 100]);
  const y = scaleLinear([Math.min(0, ...heights), Math.max(...heights) || 1], [29, 2]);
  const placed = points.map(([at, value]): [number, number] => [x(at), y(value)]);
  return (
    <svg viewBox="0 0 100 30" preserveAspectRatio="none" aria-hidden>
      <path
        className="fill"
        d={
          area()
            .y0(30)
            .y1(([, top]) => top)(placed) ?? ""
        }
      />
      <path className="stroke" d={line()(placed) ?? ""} />
    </svg>
  );
}
