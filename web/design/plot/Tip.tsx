import { t } from "../../language/language.js";
import { NO_FIGURE } from "../../language/numbers.js";
import { LimitsKey } from "./Limits.js";
import { colourOf, type PlotProps, type Series } from "./series.js";

export function Key({ series, name = series.name }: { series: Series; name?: string | undefined }) {
  return (
    <span className="key">
      <i className={series.isEarlier ? "earlier" : ""} style={{ color: colourOf(series) }} />
      <span className="clipped">{name}</span>
    </span>
  );
}

export function Tip(
  props: PlotProps & { place: number; x: number; width: number; isPinned: boolean },
) {
  const { places, series, limits, place, x, width, unfinished, format, isPinned } = props;
  const side =
    x > width / 2
      ? { right: Math.min(width - x + 12, width - 200) }
      : { left: Math.min(x + 12, width - 200) };
  return (
    <div className={`tip ${isPinned ? "pinned" : ""}`} style={side}>
      <strong>
        {places[place]?.name}
        {place === unfinished && t(", so far", "（未结束）")}
      </strong>
      {series.map((one) => {
        const value = one.values[place];
        const key = `${one.colour} ${one.name}`;
        const content = (
          <>
            <Key series={one} name={one.placeNames?.[place]} />
            <span>{value === undefined ? NO_FIGURE : format(value, "full")}</span>
          </>
        );
        return isPinned && one.open ? (
          <button key={key} type="button" onClick={() => one.open?.(place)}>
            {content}
          </button>
        ) : (
          <p key={key}>{content}</p>
        );
      })}
      {limits && (
        <p>
          <LimitsKey limits={limits} />
          <span>{limits.ranges[place]?.text ?? NO_FIGURE}</span>
        </p>
      )}
    </div>
  );
}
