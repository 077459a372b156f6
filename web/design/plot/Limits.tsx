import type { Layout, Limits } from "./series.js";

export function LimitsKey({ limits }: { limits: Limits }) {
  return (
    <span className="key">
      <i className="limits" />
      {limits.name}
    </span>
  );
}

/** Drawn behind the series. A side without a limit reaches the edge. */
export function LimitBand({ limits, layout }: { limits: Limits; layout: Layout }) {
  const { x, y, step } = layout;
  const [bottom = 0, top = 0] = y.range();
  return limits.ranges.map((range, place) => {
    if (!range) {
      return null;
    }
    const lower = range.low === null ? bottom : y(range.low);
    const upper = range.high === null ? top : y(range.high);
    const size = { x: x(place) - step / 2, width: step, y: upper, height: lower - upper };
    return <rect key={size.x} className="limits" {...size} />;
  });
}

/** A bad value is larger too, so that colour is not the only sign. */
export function Flags(props: {
  limits: Limits;
  values: readonly (number | undefined)[];
  layout: Layout;
}) {
  const { limits, values, layout } = props;
  return limits.flags.map((flag, place) => {
    const value = values[place];
    if (!flag || value === undefined) {
      return null;
    }
    const dot = { cx: layout.x(place), cy: layout.y(value), r: flag === "bad" ? 5 : 3 };
    return <circle key={dot.cx} className="flag" data-tone={flag} {...dot} />;
  });
}
