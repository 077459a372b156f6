// The rows of a tile as docks with their vehicles, around the belts.
import { ChevronRight } from "lucide-react";
import type { CSSProperties } from "react";
import { questionOf } from "../../src/boards/question.js";
import { useSite } from "../api/site.js";
import { shownValue, useFigures, withNames, withoutComparison } from "../boards/asking.js";
import { useList } from "../boards/tiles/List.js";
import { type TileProps, titleOf } from "../boards/tiles/Tile.js";
import { Warnings } from "../boards/tiles/Warnings.js";
import { Button } from "../design/controls.js";
import { Empty, Failure, Loaded } from "../design/states.js";
import { numberOf } from "../language/figures.js";
import { t } from "../language/language.js";
import { labelOf } from "../language/terms.js";
import type { BeltFigure } from "./Belt.js";
import { byName, type Dock, dockOf, STATES } from "./docks.js";
import { useIsPhone, usePage, useStanding } from "./hooks.js";
import { planOf } from "./plan.js";
import { Scene } from "./Scene.js";
import { BeltSigns, DockSigns } from "./Signs.js";
import "./floor.css";

/** With more, the signs could not be read from afar. */
const DOCKS_PER_PAGE = 48;
const MOST_DOCKS = 1000;

function useBelts({ tile: { belts, period }, view }: TileProps) {
  const site = useSite();
  const metric = belts && site.metrics.get(belts.metric);
  const question = metric && withoutComparison(questionOf({ where: {}, period }, [metric], view));
  const by = belts?.by ?? "";
  const query = useFigures(question, { by: withNames(metric ? [metric] : [], [by]) });
  const figures = (query.data?.rows ?? [])
    .filter((row) => row[by] !== null)
    .map((row) => ({
      name: shownValue(site, row, by),
      figure: numberOf(row[metric?.name ?? ""]) ?? 0,
    }));
  return { query, figures: figures.toSorted(byName), label: metric ? labelOf(metric) : "" };
}

function Legend({ docks }: { docks: readonly Dock[] }) {
  return (
    <ul className="floor-legend" aria-label={t("Docks by state", "各状态月台数")}>
      {Object.entries(STATES).map(([state, word]) => (
        <li key={state} data-state={state}>
          <strong>{docks.filter((dock) => dock.state === state).length}</strong> {word}
        </li>
      ))}
    </ul>
  );
}

interface PictureProps extends TileProps {
  docks: readonly Dock[];
  belts: readonly BeltFigure[];
  beltLabel: string;
}

function Picture({ board, view, docks, belts, beltLabel }: PictureProps) {
  const { subject = "" } = useSite().boards.find(({ name }) => name === board) ?? {};
  const place = view.where[subject]?.[0]?.toString();
  const plan = planOf(docks.length, belts.length, !useIsPhone());
  const size = { "--wide": plan.frame.width, "--high": plan.frame.height } as CSSProperties;
  return (
    <div className="floor-room">
      <div className="floor-picture" style={size} data-detail={plan.detail}>
        <Scene plan={plan} docks={docks} belts={belts} />
        {belts.length > 0 && <BeltSigns {...{ plan, place, belts }} label={beltLabel} />}
        <DockSigns {...{ plan, place, docks }} clock={view.clock} />
      </div>
    </div>
  );
}

export default function Floor(props: TileProps) {
  const { tile, view } = props;
  const { query } = useList(props, MOST_DOCKS);
  const belts = useBelts(props);
  const standing = useStanding(view.clock);
  const rows = query.data?.rows ?? [];
  const listed = rows.flatMap((row) => (tile.docks ? [dockOf(row, tile.docks, view.clock)] : []));
  const docks = tile.order.length > 0 ? listed : listed.toSorted(byName);
  const pages = Math.max(1, Math.ceil(docks.length / DOCKS_PER_PAGE));
  const [page, turn] = usePage(pages);
  const perPage = Math.ceil(docks.length / pages);
  const shown = docks.slice(page * perPage, (page + 1) * perPage);
  const warnings = [query, belts.query].flatMap(({ data }) => data?.warnings ?? []);
  return (
    <section className="floor" data-standing={standing} aria-busy={belts.query.isLoading}>
      <header>
        <h2>{titleOf(props)}</h2>
        <Warnings warnings={warnings} />
        {pages > 1 && (
          <Button look="plain" onClick={turn}>
            {t(`Page ${page + 1} of ${pages}`, `第 ${page + 1}/${pages} 页`)}
            <ChevronRight aria-hidden />
          </Button>
        )}
        {query.data && <Legend docks={docks} />}
      </header>
      {standing !== "lost" && <Failure error={belts.query.error} />}
      <Loaded query={query} height={320}>
        {() =>
          docks.length + belts.figures.length === 0 ? (
            <Empty>{t("No dock or belt is known here yet", "暂无月台和分拣线数据")}</Empty>
          ) : (
            <Picture {...props} docks={shown} belts={belts.figures} beltLabel={belts.label} />
          )
        }
      </Loaded>
      <footer>
        <span>{t("Trailers: the share of the planned load", "车厢：已装量占计划量的比例")}</span>
        {belts.figures.length > 0 && (
          <span>{t(`Belts: ${belts.label}`, `分拣线：${belts.label}`)}</span>
        )}
        {query.data?.more && (
          <span>
            {t(`Only the first ${docks.length} docks`, `仅显示前 ${docks.length} 个月台`)}
          </span>
        )}
      </footer>
    </section>
  );
}
