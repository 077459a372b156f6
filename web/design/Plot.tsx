// Lines or bars over a row of places. React draws it, so no label can become markup.
import { type ScaleLinear, scaleLinear } from "d3-scale";
import { area, line } from "d3-shape";
import { type KeyboardEvent, type PointerEvent, useLayoutEffect, useRef, useState } from "react";
import { t } from "../language/language.js";
import { NO_FIGURE } from "../language/numbers.js";
import { Button } from "./controls.js";
import "./plot.css";

export interface Series {
  name: string;
  /** One for each place. */
  values: (number | undefined)[];
  /** From 0. */
  colour: number;
  /** Drawn dashed and behind, as what the others are compared with. */
  isEarlier?: boolean;
  /** What a place is called for this series, if that differs. */
  placeNames?: string[];
}

export interface PlotProps {
  label: string;
  shape: "line" | "bars" | "stack";
  places: { name: string; short: string }[];
  series: Series[];
  /** The place that is still under way. A line reaches it dotted. */
  unfinished?: number | undefined;
  format(value: number, form: "brief" | "full"): string;
  onOpen?: ((place: number) => void) | undefined;
}

interface Layout {
  x(place: number): number;
  y: ScaleLinear<number, number>;
  step: number;
}

const MARGIN = { top: 8, right: 6, bottom: 24 };
const COLOURS = 8;
const LETTER_WIDTH = 6.8;

function colourOf({ colour }: Series): string {
  return `var(--series-${(colour % COLOURS) + 1})`;
}

/** Near enough to keep labels apart. A Chinese letter is as wide as two others. */
function widthOf(text: string): number {
  return text.replace(/[\u2e80-\uffff]/g, "  ").length * LETTER_WIDTH;
}

function useSize() {
  const ref = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setSize(entry.contentRect));
    if (ref.current) {
      observer.observe(ref.current);
    }
    return () => observer.disconnect();
  }, []);
  return { ref, width: size.width, height: size.height };
}

/** From where to where each value reaches. A stack grows away from zero on both sides. */
function extents({ shape, series }: PlotProps): ([number, number] | undefined)[][] {
  const reached = new Map<string, number>();
  return series.map(({ values, isEarlier }) =>
    values.map((value, at) => {
      if (value === undefined || shape !== "stack" || isEarlier) {
        return value === undefined ? undefined : [0, value];
      }
      const key = `${at} ${value < 0}`;
      const start = reached.get(key) ?? 0;
      reached.set(key, start + value);
      return [start, start + value];
    }),
  );
}

export function Plot(props: PlotProps) {
  const { label, places, series, format, onOpen } = props;
  const { ref, width, height } = useSize();
  const [focus, setFocus] = useState<number>();
  const [isTouched, setTouched] = useState(false);
  const spans = extents(props);
  const ends = spans.flat().flatMap((span) => span?.[1] ?? []);
  const least = ends.reduce((one, other) => Math.min(one, other), 0);
  const most = ends.reduce((one, other) => Math.max(one, other), 0);
  // A small refund need not take a whole step of the axis.
  const [, top = 1] = scaleLinear([least, most || (least ? 0 : 1)], [0, 1])
    .nice(4)
    .domain();
  const y = scaleLinear([least, top], [height - MARGIN.bottom, MARGIN.top]);
  const ticks = y
    .ticks(4)
    .filter((tick) => Number.isInteger(tick) || !ends.every(Number.isInteger));
  const left = Math.max(...ticks.map((tick) => widthOf(format(tick, "brief")))) + 12;
  const step = (width - left - MARGIN.right) / places.length;
  const layout = { y, step, x: (place: number) => left + step * (place + 0.5) };
  const widest = Math.max(...places.map(({ short }) => widthOf(short)));
  const every = Math.ceil((widest + 14) / step);
  const within = (place: number) => Math.max(0, Math.min(places.length - 1, place));

  function onPointer(event: PointerEvent): void {
    const offset = event.clientX - event.currentTarget.getBoundingClientRect().left;
    setFocus(within(Math.floor((offset - left) / step)));
    setTouched(event.pointerType === "touch");
  }
  function onKeyDown(event: KeyboardEvent): void {
    const move = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (move !== undefined) {
      event.preventDefault();
      setFocus(within((focus ?? -1) + move));
    } else if (event.key === "Enter" && focus !== undefined) {
      onOpen?.(focus);
    }
  }

  const shown = focus !== undefined && focus < places.length ? focus : undefined;
  return (
    <figure className="plot">
      <div ref={ref} className="plot-area">
        {width > 0 && (
          <svg
            width={width}
            height={height}
            role="img"
            aria-label={t(`${label}. Arrow keys read the values.`, `${label}。用方向键查看数值。`)}
            // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard walks along it.
            tabIndex={0}
            onPointerMove={onPointer}
            onPointerDown={onPointer}
            onPointerLeave={() => !isTouched && setFocus(undefined)}
            onBlur={(event) => !ref.current?.contains(event.relatedTarget) && setFocus(undefined)}
            onKeyDown={onKeyDown}
            onClick={() => !isTouched && shown !== undefined && onOpen?.(shown)}
          >
            {ticks.map((tick) => (
              <g key={tick} transform={`translate(0 ${y(tick)})`}>
                <line className={tick === 0 ? "zero" : "grid"} x1={left} x2={width} />
                <text x={left - 8} dy="0.32em" textAnchor="end">
                  {format(tick, "brief")}
                </text>
              </g>
            ))}
            {places.map(({ short, name }, at) => {
              const fits = at % every === 0 && layout.x(at) + widthOf(short) / 2 <= width;
              return (
                fits && (
                  <text key={name} x={layout.x(at)} y={height - 6} textAnchor="middle">
                    {short}
                  </text>
                )
              );
            })}
            {shown !== undefined && (
              <rect
                className="focus"
                x={layout.x(shown) - step / 2}
                width={step}
                y={0}
                height={height - MARGIN.bottom}
              />
            )}
            <Marks {...props} layout={layout} spans={spans} />
          </svg>
        )}
        <div aria-live="polite">
          {shown !== undefined && (
            <Tip {...props} place={shown} x={layout.x(shown)} width={width} isTouched={isTouched} />
          )}
        </div>
      </div>
      {series.length > 1 && (
        <figcaption>
          {series.map((one) => (
            <Key key={one.name} series={one} />
          ))}
        </figcaption>
      )}
    </figure>
  );
}

function Key({ series, name = series.name }: { series: Series; name?: string | undefined }) {
  return (
    <span className="key">
      <i className={series.isEarlier ? "earlier" : ""} style={{ color: colourOf(series) }} />
      <span className="clipped">{name}</span>
    </span>
  );
}

function Marks({
  layout,
  spans,
  ...props
}: PlotProps & { layout: Layout; spans: ReturnType<typeof extents> }) {
  const { shape, series, places, unfinished } = props;
  const { x, y, step } = layout;
  const own = series.filter(({ isEarlier }) => !isEarlier);
  const room = Math.min(step * 0.72, 44 * (shape === "bars" ? own.length : 1));
  const thickness = shape === "bars" ? room / own.length : room;
  return series.map((one, at) => {
    if (shape === "line" || one.isEarlier) {
      const isFilled = own.length === 1 && !one.isEarlier;
      return <Line key={one.name} series={one} {...{ layout, isFilled, unfinished }} />;
    }
    const offset = -room / 2 + (shape === "bars" ? own.indexOf(one) * thickness : 0);
    return (
      <g key={one.name} fill={colourOf(one)}>
        {spans[at]?.map(
          (span, place) =>
            span && (
              <rect
                key={places[place]?.name}
                x={x(place) + offset}
                width={Math.max(thickness - (thickness > 6 ? 1 : 0), 0.5)}
                y={y(Math.max(...span))}
                height={Math.abs(y(span[0]) - y(span[1]))}
                rx={shape === "bars" ? 2 : 0}
                opacity={place === unfinished ? 0.5 : 1}
              />
            ),
        )}
      </g>
    );
  });
}

interface LineProps {
  series: Series;
  layout: Layout;
  isFilled: boolean;
  unfinished: number | undefined;
}

function Line({ series, layout: { x, y }, isFilled, unfinished }: LineProps) {
  const { values, isEarlier } = series;
  const open = isEarlier ? undefined : unfinished;
  const isDrawn = (at: number) => values[at] !== undefined && at !== open;
  const across = (_: unknown, at: number) => x(at);
  const up = (value: number | undefined) => y(value ?? 0);
  const stroke = line(across, up).defined((_, at) => isDrawn(at));
  const fill = area(across, y(0), up).defined((_, at) => isDrawn(at));
  const tail = line(across, up).defined(
    (value, at) => value !== undefined && (at === open || at + 1 === open),
  );
  // A value between two gaps makes no line.
  const lone = [...values.keys()].filter(
    (at) => values[at] !== undefined && (at === open || !(isDrawn(at - 1) || isDrawn(at + 1))),
  );
  return (
    <g className={isEarlier ? "earlier" : ""} style={{ color: colourOf(series) }}>
      {isFilled && <path className="fill" d={fill(values) ?? ""} />}
      <path className="stroke" d={stroke(values) ?? ""} />
      <path className="stroke tail" d={tail(values) ?? ""} />
      {lone.map((at) => (
        <circle key={at} cx={x(at)} cy={up(values[at])} r={2.5} fill="currentColor" />
      ))}
    </g>
  );
}

function Tip(props: PlotProps & { place: number; x: number; width: number; isTouched: boolean }) {
  const { places, series, place, x, width, unfinished, format, onOpen } = props;
  const side =
    x > width / 2
      ? { right: Math.min(width - x + 12, width - 200) }
      : { left: Math.min(x + 12, width - 200) };
  return (
    <div className="tip" style={side}>
      <strong>
        {places[place]?.name}
        {place === unfinished && t(", so far", "（未结束）")}
      </strong>
      {series.map((one) => {
        const value = one.values[place];
        return (
          <p key={one.name}>
            <Key series={one} name={one.placeNames?.[place]} />
            <span>{value === undefined ? NO_FIGURE : format(value, "full")}</span>
          </p>
        );
      })}
      {props.isTouched && onOpen && (
        <Button onClick={() => onOpen(place)}>{t("Details", "详情")}</Button>
      )}
    </div>
  );
}
