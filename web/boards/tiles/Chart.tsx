// Lines and bars, over time or over the values of a dimension.
import type { MetricEntry } from "../../../src/app/catalog.js";
import { TIME, type TileQuestion } from "../../../src/boards/question.js";
import { earlierRange, midnight } from "../../../src/metrics/periods.js";
import { groupBy, sum } from "../../../src/support/collections.js";
import { isGrain } from "../../../src/support/grains.js";
import { addDays, dayOf } from "../../../src/support/time.js";
import type { Row } from "../../api/client.js";
import { type Site, useSite } from "../../api/site.js";
import { Plot } from "../../design/plot/Plot.js";
import type { Series } from "../../design/plot/series.js";
import { Empty, Loaded } from "../../design/states.js";
import { formatFigure, numberOf } from "../../language/figures.js";
import { t } from "../../language/language.js";
import { labelOf, periodName } from "../../language/terms.js";
import { openNumber } from "../../number/address.js";
import {
  narrowed,
  parametersOf,
  resolved,
  shownValue,
  useFigures,
  withNames,
  withoutComparison,
} from "../asking.js";
import { keyOf } from "./grid.js";
import { unsaidUnit } from "./parts.js";
import { byKey, isSum, MOST_POINTS, periodsIn, valuesOver } from "./series.js";
import { NoData, TileFrame, type TileProps, titleOf } from "./Tile.js";

const MOST_SERIES = 8;
const QUIET_COLOUR = 7;

const EARLIER = { prev: t("Period before", "上期"), yoy: t("Last year", "去年同期") };

/** The range before this one. By grain, `prev` would give each day the day before it. */
function rangeBefore(question: TileQuestion): TileQuestion {
  const { from = "", to = "", grain } = question.period;
  const range = { period: from, start: midnight(from), end: addDays(to, 1) };
  const { start, end } = earlierRange("prev", range, range.end);
  const period = { from: dayOf(start), to: dayOf(addDays(end, -1)), grain };
  return { ...withoutComparison(question), period };
}

export function Chart(props: TileProps) {
  const { tile, metrics, question } = props;
  const site = useSite();
  const along = resolved(question, tile.by[0] ?? TIME);
  const across = tile.across && resolved(question, tile.across);
  // More than one series beside their earlier selves could not be told apart.
  const compare = metrics.length === 1 && !across && isGrain(along) ? question.compare : undefined;
  const asked = compare === "yoy" ? question : withoutComparison(question);
  const split = { by: withNames(metrics, across ? [along, across] : [along]) };
  const query = useFigures(asked, split);
  const before = compare === "prev" ? rangeBefore(question) : undefined;
  const earlier = useFigures(before, split);
  const units = groupBy(metrics, ({ unit }) => (unit === "rate" || unit === "money" ? unit : ""));
  const [unit, ...otherUnits] = new Set(metrics.map((metric) => unsaidUnit(site, metric)));
  return (
    <TileFrame
      of={props}
      note={otherUnits.length === 0 ? unit : undefined}
      warnings={query.data?.warnings}
      file={{ path: "/metrics/query", parameters: parametersOf(asked, split) }}
    >
      <Loaded query={earlier.error ? earlier : query} height={246}>
        {({ rows }) => {
          const drawing = { ...props, along, across, rows, compare };
          const back = before && { question: before, rows: earlier.data?.rows };
          // A rate and an amount cannot share an axis.
          return units.map((alike) => (
            <Drawing key={alike[0].name} {...drawing} metrics={alike} before={back} />
          ));
        }}
      </Loaded>
    </TileFrame>
  );
}

interface DrawingProps extends TileProps {
  along: string;
  across: string | undefined;
  rows: Row[];
  compare: TileQuestion["compare"];
  before: { question: TileQuestion; rows: Row[] | undefined } | undefined;
}

/** A row for each place on the axis, which holds at least its key. */
function placesOf({ along, rows, question }: DrawingProps): Row[] {
  if (!isGrain(along)) {
    return groupBy(rows, (row) => keyOf([along], row)).map(([first]) => first);
  }
  return periodsIn(along, question.period, rows).map((period) => ({ [along]: period }));
}

function Drawing(props: DrawingProps) {
  const { tile, metrics, question, view, along, across, rows } = props;
  const site = useSite();
  const [metric] = metrics;
  if (!metric || rows.length === 0) {
    return <NoData />;
  }
  const places = placesOf(props);
  if (places.length > MOST_POINTS) {
    return (
      <Empty>
        {t(
          "Too many points to draw. Narrow the period or the filters.",
          "数据点过多，请缩小时间范围或增加筛选。",
        )}
      </Empty>
    );
  }
  const all = seriesOf(site, props, metric, places);
  const series = [...all.slice(0, MOST_SERIES), ...earlierSeries(props, metric, places)];
  const isUnderWay = isGrain(along) && (question.period.to ?? view.clock) >= dayOf(view.clock);
  // A stack stands for a total, so it needs all of its parts, and parts that add up.
  const isStacked = across && isSum(metric) && all.length <= MOST_SERIES;
  const bars = isStacked ? "stack" : "bars";
  return (
    <>
      <Plot
        label={titleOf(props)}
        shape={tile.show === "line" ? "line" : bars}
        places={places.map((row) => {
          const name = shownValue(site, row, along);
          return {
            name,
            short: isGrain(along) ? periodName(along, String(row[along]), true) : name,
          };
        })}
        series={series}
        isZoomed={tile.show === "line" && metric.unit === "rate"}
        unfinished={
          isUnderWay ? places.findLastIndex((row) => String(row[along]) <= view.clock) : undefined
        }
        format={(value, form) => formatFigure(site, metric, value, form)}
      />
      {props.before && !props.before.rows && <span aria-busy hidden />}
      {all.length > MOST_SERIES && (
        <p className="quiet small">
          {t(
            `The ${MOST_SERIES} largest of ${all.length}.`,
            `共 ${all.length} 项，显示最大的 ${MOST_SERIES} 项。`,
          )}
        </p>
      )}
    </>
  );
}

function seriesOf(site: Site, props: DrawingProps, first: MetricEntry, places: Row[]): Series[] {
  const { metrics, question, along, across, rows, view } = props;
  function valuesOf(metric: MetricEntry, own: readonly Row[]) {
    if (isGrain(along)) {
      const periods = places.map((row) => String(row[along]));
      return valuesOver(periods, byKey(own, along), metric, view.clock);
    }
    const keyed = new Map(own.map((row) => [keyOf([along], row), row]));
    return places.map((row) => numberOf(keyed.get(keyOf([along], row))?.[metric.name]));
  }
  function drawn(name: string, metric: MetricEntry, own: readonly Row[]) {
    const split = across ? narrowed(question, [across], own[0] ?? {}) : question;
    const open = (at: number) =>
      openNumber(view.address, metric.name, narrowed(split, [along], places[at] ?? {}));
    return { name, values: valuesOf(metric, own), open };
  }
  const size = ({ values }: Pick<Series, "values">) =>
    sum(values.map((value) => Math.abs(value ?? 0)));
  const all = across
    ? groupBy(rows, (row) => keyOf([across], row))
        .map((own) => drawn(shownValue(site, own[0], across), first, own))
        .toSorted((one, other) => size(other) - size(one))
    : metrics.map((metric) => drawn(labelOf(metric), metric, rows));
  return all.map((series, colour) => ({ ...series, colour }));
}

/** The warehouse may not reach back that far, and then zeros would be untrue. */
function fromFirstFigure(values: Series["values"]): Series["values"] {
  const first = values.findIndex(Boolean);
  return values.map((value, at) => (first < 0 || at < first ? undefined : value));
}

function earlierSeries(props: DrawingProps, metric: MetricEntry, places: Row[]): Series[] {
  const { compare, along, rows, before, view } = props;
  if (!compare || !isGrain(along) || before?.rows?.length === 0) {
    return [];
  }
  const basics = { name: EARLIER[compare], colour: QUIET_COLOUR, isEarlier: true };
  if (!before) {
    const periods = places.map((row) => String(row[along]));
    const values = valuesOver(
      periods,
      byKey(rows, along),
      metric,
      view.clock,
      `${metric.name}.prev`,
    );
    return values.some(Boolean) ? [{ ...basics, values: fromFirstFigure(values) }] : [];
  }
  const periods = periodsIn(along, before.question.period, []).slice(0, places.length);
  const values = before.rows
    ? valuesOver(periods, byKey(before.rows, along), metric, view.clock)
    : [];
  return [
    {
      ...basics,
      values: fromFirstFigure(values),
      placeNames: periods.map((period) => periodName(along, period)),
    },
  ];
}
