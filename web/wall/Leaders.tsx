// A ranking to be read from afar: its first metric as bars, and the others in small.
import type { CSSProperties } from "react";
import type { Row } from "../api/client.js";
import { useSite } from "../api/site.js";
import {
  resolved,
  shownValue,
  useFigures,
  withNames,
  withoutComparison,
} from "../boards/asking.js";
import { type TileProps, titleOf } from "../boards/tiles/Tile.js";
import { Warnings } from "../boards/tiles/Warnings.js";
import { Empty, Loaded } from "../design/states.js";
import { formatFigure, numberOf } from "../language/figures.js";
import { t } from "../language/language.js";
import { labelOf } from "../language/terms.js";
import "./leaders.css";

export function Leaders(props: TileProps) {
  const { tile, metrics, question } = props;
  const site = useSite();
  const [first, ...others] = metrics;
  const level = resolved(question, tile.by.at(-1) ?? "");
  const query = useFigures(withoutComparison(question), {
    by: withNames(metrics, [level]),
    order: tile.order.length > 0 ? tile.order : [`-${first?.name}`],
    limit: tile.limit ?? 8,
  });
  if (!first) {
    return null;
  }
  const sizeOf = (row: Row) => Math.abs(numberOf(row[first.name]) ?? 0);
  const largest = Math.max(...(query.data?.rows ?? []).map(sizeOf)) || 1;
  const leader = (row: Row, at: number) => (
    <li key={String(row[level])} style={{ "--share": sizeOf(row) / largest } as CSSProperties}>
      <span className="place">{at + 1}</span>
      <span className="who clipped">{shownValue(site, row, level)}</span>
      <data value={String(row[first.name] ?? "")}>
        {formatFigure(site, first, row[first.name], "brief")}
      </data>
      <span className="bar" />
      <span className="others clipped">
        {others
          .map(
            (other) => `${labelOf(other)} ${formatFigure(site, other, row[other.name], "brief")}`,
          )
          .join(" · ")}
      </span>
    </li>
  );
  return (
    <section className="leaders">
      <header>
        <h2>{titleOf(props)}</h2>
        <Warnings warnings={query.data?.warnings} />
        {tile.title && <span className="quiet">{labelOf(first)}</span>}
      </header>
      <Loaded query={query} height={220}>
        {({ rows }) =>
          rows.length === 0 ? (
            <Empty>{t("Nothing yet", "暂无数据")}</Empty>
          ) : (
            <ol aria-label={titleOf(props)}>{rows.map(leader)}</ol>
          )
        }
      </Loaded>
    </section>
  );
}
