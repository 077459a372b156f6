import { t } from "../../language/language.js";
import { NO_FIGURE } from "../../language/numbers.js";
import { Button } from "../controls.js";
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
  props: PlotProps & { place: number; x: number; width: number; isTouched: boolean },
) {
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
