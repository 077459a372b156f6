import { area, line } from "d3-shape";
import { colourOf, type extents, type Layout, type PlotProps, type Series } from "./series.js";

export function Marks({
  layout,
  spans,
  ...props
}: PlotProps & { layout: Layout; spans: ReturnType<typeof extents> }) {
  const { shape, series, unfinished } = props;
  const { x, y, step } = layout;
  const own = series.filter(({ isEarlier }) => !isEarlier);
  const room = Math.min(step * 0.72, 44 * (shape === "bars" ? own.length : 1));
  const thickness = shape === "bars" ? room / own.length : room;
  return series.map((one, at) => {
    if (shape === "line" || one.isEarlier) {
      const isFilled = own.length === 1 && !one.isEarlier && !props.isZoomed && !props.limits;
      return (
        <Line
          key={`${one.colour} ${one.name}`}
          series={one}
          {...{ layout, isFilled, unfinished }}
        />
      );
    }
    const offset = -room / 2 + (shape === "bars" ? own.indexOf(one) * thickness : 0);
    return (
      <g key={`${one.colour} ${one.name}`} fill={colourOf(one)}>
        {spans[at]?.map(
          (span, place) =>
            span && (
              <rect
                key={place}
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
