import type { ComponentType, CSSProperties } from "react";
import { lazy } from "react";
import type { ShownBoard, ShownTile } from "../../src/app/boards.js";
import { questionOf } from "../../src/boards/question.js";
import { useSite } from "../api/site.js";
import { Chart } from "./tiles/Chart.js";
import { Figures } from "./tiles/Figures.js";
import { Funnel } from "./tiles/Funnel.js";
import { Heatmap } from "./tiles/Heatmap.js";
import { List, Timeline } from "./tiles/List.js";
import { Pivot } from "./tiles/Pivot.js";
import { Ranking } from "./tiles/Ranking.js";
import type { TileProps } from "./tiles/Tile.js";
import type { ChosenView } from "./view.js";
import "./tiles/tiles.css";

const Floor = lazy(() => import("../wall/Floor.js"));

/** Each kind of tile, and its width in twelfths unless the board says otherwise. */
const KINDS: Record<ShownTile["show"], [ComponentType<TileProps>, number]> = {
  figures: [Figures, 12],
  line: [Chart, 6],
  bars: [Chart, 6],
  ranking: [Ranking, 6],
  funnel: [Funnel, 6],
  heatmap: [Heatmap, 12],
  table: [Pivot, 12],
  list: [List, 12],
  timeline: [Timeline, 12],
  floor: [Floor, 12],
};

interface TilesProps {
  board: Pick<ShownBoard, "name" | "tiles">;
  view: ChosenView;
}

export function Tiles({ board, view }: TilesProps) {
  const site = useSite();
  return (
    <div className="tiles">
      {board.tiles.map((tile) => {
        const [Kind, usualWidth] = KINDS[tile.show];
        const width = tile.width ?? usualWidth;
        const metrics = tile.metrics.flatMap((name) => site.metrics.get(name) ?? []);
        const question = questionOf(tile, metrics, view);
        const style = { "--span": width, "--narrow-span": width > 6 ? 12 : 6 } as CSSProperties;
        return (
          <div key={tile.number} className="tile" data-show={tile.show} style={style}>
            <Kind board={board.name} {...{ tile, metrics, question, view }} />
          </div>
        );
      })}
    </div>
  );
}
