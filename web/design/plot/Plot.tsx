// Lines or bars over a row of places. React draws it, so no label can become markup.
import { scaleLinear } from "d3-scale";
import { type KeyboardEvent, type MouseEvent, useLayoutEffect, useRef, useState } from "react";
import { t } from "../../language/language.js";
import { Flags, LimitBand, LimitsKey } from "./Limits.js";
import { Marks } from "./Marks.js";
import { extents, type PlotProps } from "./series.js";
import { Key, Tip } from "./Tip.js";
import "./plot.css";

const MARGIN = { top: 8, right: 6, bottom: 24 };
const LETTER_WIDTH = 6.8;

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

function domainOf(values: readonly number[], isZoomed = false): [number, number] {
  const sorted = values.toSorted((one, other) => one - other);
  const [lowest = 0, highest = 0] = [sorted[0], sorted.at(-1)];
  const hasZero = !isZoomed || lowest === highest;
  const [least, most] = hasZero ? [Math.min(lowest, 0), Math.max(highest, 0)] : [lowest, highest];
  const [bottom = 0, top = 1] = scaleLinear([least, least === most ? 1 : most], [0, 1])
    .nice(4)
    .domain();
  // A small refund need not take a whole step of the axis.
  return [hasZero ? least : bottom, top];
}

export function Plot(props: PlotProps) {
  const { label, places, series, limits, format } = props;
  const { ref, width, height } = useSize();
  const [focus, setFocus] = useState<number>();
  // A pinned tip stays, so that one of its series can be chosen.
  const [isPinned, setPinned] = useState(false);
  const spans = extents(props);
  const ends = spans.flat().flatMap((span) => span?.[1] ?? []);
  const bounds = limits?.ranges.flatMap((range) => [range?.low ?? [], range?.high ?? []].flat());
  const y = scaleLinear(domainOf([...ends, ...(bounds ?? [])], props.isZoomed), [
    height - MARGIN.bottom,
    MARGIN.top,
  ]);
  const ticks = y
    .ticks(4)
    .filter((tick) => Number.isInteger(tick) || !ends.every(Number.isInteger));
  const left = Math.max(...ticks.map((tick) => widthOf(format(tick, "brief")))) + 12;
  const step = (width - left - MARGIN.right) / places.length;
  const layout = { y, step, x: (place: number) => left + step * (place + 0.5) };
  const widest = Math.max(...places.map(({ short }) => widthOf(short)));
  const every = Math.ceil((widest + 14) / step);
  const within = (place: number) => Math.max(0, Math.min(places.length - 1, place));

  function placeAt(event: MouseEvent): number {
    const offset = event.clientX - event.currentTarget.getBoundingClientRect().left;
    return within(Math.floor((offset - left) / step));
  }
  /** A finger has not seen the tip yet, as a mouse has. */
  function choose(place: number, hasSeen: boolean): void {
    const [only, ...others] = series.filter(({ open }) => open);
    setFocus(place);
    setPinned(!hasSeen || others.length > 0);
    if (hasSeen && others.length === 0) {
      only?.open?.(place);
    }
  }
  function leave(): void {
    setFocus(undefined);
    setPinned(false);
  }
  function onKeyDown(event: KeyboardEvent): void {
    const move = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (move !== undefined) {
      event.preventDefault();
      setFocus(within((focus ?? -1) + move));
    } else if (event.key === "Enter" && focus !== undefined) {
      choose(focus, true);
    }
  }

  const shown = focus !== undefined && focus < places.length ? focus : undefined;
  return (
    <figure
      className="plot"
      onBlur={(event) => !event.currentTarget.contains(event.relatedTarget) && leave()}
    >
      <div ref={ref} className="plot-area" tabIndex={-1}>
        {width > 0 && (
          <svg
            width={width}
            height={height}
            role="img"
            aria-label={t(`${label}. Arrow keys read the values.`, `${label}。用方向键查看数值。`)}
            // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard walks along it.
            tabIndex={0}
            onPointerMove={(event) => !isPinned && setFocus(placeAt(event))}
            onPointerLeave={() => !isPinned && setFocus(undefined)}
            onKeyDown={onKeyDown}
            onClick={(event) => choose(placeAt(event), matchMedia("(hover: hover)").matches)}
          >
            {limits && <LimitBand limits={limits} layout={layout} />}
            {ticks.map((tick) => (
              <g key={tick} transform={`translate(0 ${y(tick)})`}>
                <line className={tick === 0 ? "zero" : "grid"} x1={left} x2={width} />
                <text x={left - 8} dy="0.32em" textAnchor="end">
                  {format(tick, "brief")}
                </text>
              </g>
            ))}
            {places.map(({ short }, at) => {
              const fits = at % every === 0 && layout.x(at) + widthOf(short) / 2 <= width;
              return (
                fits && (
                  <text key={layout.x(at)} x={layout.x(at)} y={height - 6} textAnchor="middle">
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
            {limits && <Flags limits={limits} values={series[0]?.values ?? []} layout={layout} />}
          </svg>
        )}
        <div aria-live="polite">
          {shown !== undefined && (
            <Tip {...props} place={shown} x={layout.x(shown)} width={width} isPinned={isPinned} />
          )}
        </div>
      </div>
      {series.length > 1 && (
        <figcaption>
          {series.map((one) => (
            <Key key={`${one.colour} ${one.name}`} series={one} />
          ))}
          {limits && <LimitsKey limits={limits} />}
        </figcaption>
      )}
    </figure>
  );
}
