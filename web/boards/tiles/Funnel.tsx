import type { CSSProperties } from "react";
import type { Row } from "../../api/client.js";
import { Loaded } from "../../design/states.js";
import { numberOf } from "../../language/figures.js";
import { t } from "../../language/language.js";
import { formatNumber } from "../../language/numbers.js";
import { labelOf } from "../../language/terms.js";
import { useFigures } from "../asking.js";
import { Change, NumberButton } from "./parts.js";
import { NoData, TileFrame, type TileProps } from "./Tile.js";

/** Each metric is a stage. */
export function Funnel(props: TileProps) {
  const query = useFigures(props.question);
  return (
    <TileFrame of={props} warnings={query.data?.warnings}>
      <Loaded query={query} height={220}>
        {({ rows: [row = {}] }) => <Stages {...props} row={row} />}
      </Loaded>
    </TileFrame>
  );
}

function Stages({ metrics, question, view, row }: TileProps & { row: Row }) {
  const sizes = metrics.map(({ name }) => numberOf(row[name]) ?? 0);
  const largest = Math.max(...sizes);
  if (largest <= 0) {
    return <NoData />;
  }
  return (
    <ol className="funnel">
      {metrics.map((metric, at) => {
        const [size = 0, before] = [sizes[at], sizes[at - 1]];
        const kept = before
          ? formatNumber(size / before, { style: "percent", maximumFractionDigits: 1 })
          : undefined;
        return (
          <li key={metric.name} style={{ "--share": size / largest } as CSSProperties}>
            <span className="grow">
              {labelOf(metric)}{" "}
              <span className="quiet small">
                {kept && t(`${kept} of the stage before`, `为上一环节的 ${kept}`)}
              </span>
            </span>
            <Change metric={metric} row={row} />
            <NumberButton {...{ metric, question, view }} cell={row[metric.name]} />
          </li>
        );
      })}
    </ol>
  );
}
