import { useLayoutEffect, useMemo, useRef, useState } from "react";
import { Link } from "wouter";
import { known } from "../../../src/support/collections.js";
import { t } from "../../language/language.js";
import { lookOf } from "../State.js";
import { edgeBetween, LAYER, layOut, lineageOf, type Vertex } from "./layout.js";
import "./graph.css";

const LAYERS = {
  [LAYER.feed]: t("Feeds and code maps", "接入与码表"),
  [LAYER.source]: t("Sources · ods → dwd", "数据源 · ods → dwd"),
  [LAYER.detail]: t("Detail · dwd, dim", "明细层 · dwd、dim"),
  [LAYER.dws]: t("Summaries · dws", "汇总层 · dws"),
  [LAYER.ads]: t("Reports · ads", "应用层 · ads"),
  [LAYER.metric]: t("Metrics", "指标"),
  [LAYER.reader]: t("Boards, exports and alerts", "看板、导出与告警"),
};

const BOX_HEIGHTS = { plain: 26, noted: 40 };

export interface Shown extends Vertex {
  href: string;
  /** In place of its name. */
  label?: string | undefined;
  /** A second line. */
  note?: string | undefined;
  /** Those among `reads` that give it no value. */
  sideReads?: readonly string[];
}

interface GraphProps {
  /** Each after those that it reads. */
  tables: readonly Shown[];
  /** Absent while they are not known. */
  states: ReadonlyMap<string, string> | undefined;
  /** Those that were asked for. */
  marked: readonly string[];
}

function useRoom() {
  const frame = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setRoom(frame.current?.clientWidth ?? 0));
    if (frame.current) {
      setRoom(frame.current.clientWidth);
      observer.observe(frame.current);
    }
    return () => observer.disconnect();
  }, []);
  return { frame, room };
}

/** Pointing at a table, or reaching it by the keyboard, lights up its lineage. */
export function Graph({ tables, states, marked }: GraphProps) {
  const { frame, room } = useRoom();
  const [pointed, setPointed] = useState<string>();
  const boxHeight = tables.some(({ note }) => note) ? BOX_HEIGHTS.noted : BOX_HEIGHTS.plain;
  const { width, height, bands, boxes } = useMemo(
    () => layOut(tables, room, boxHeight),
    [tables, room, boxHeight],
  );
  const lit =
    pointed !== undefined && boxes.has(pointed) ? lineageOf(tables, [pointed]) : undefined;
  const byName = new Map(tables.map((table) => [table.name, table]));

  const [first = ""] = marked;
  const sought = boxes.get(first);
  const middle = sought && sought.x + sought.width / 2;
  // On a narrow screen, what was asked for may lie out of sight.
  useLayoutEffect(() => {
    if (middle !== undefined) {
      frame.current?.scrollTo({ left: middle - room / 2 });
    }
  }, [frame, middle, room]);

  const edges = tables.flatMap(({ name, reads, sideReads }) =>
    reads.map((input) => {
      const [from, to] = [boxes.get(input), boxes.get(name)];
      const isLit = lit?.has(input) && lit.has(name);
      const look = sideReads?.includes(input) ? "side" : undefined;
      const path = from && to && edgeBetween(from, to);
      return (
        path && <path key={`${input} ${name}`} d={path} className={look} data-is-lit={isLit} />
      );
    }),
  );
  const links = [...boxes].map(([name, box]) => {
    const { kind, href, label: title = name, note } = known(byName, name);
    const state = states?.get(name);
    const { label, tone, icon: Icon } = lookOf(state ?? "");
    return (
      <Link
        key={name}
        href={href}
        title={[name, note, label].filter(Boolean).join("\n")}
        style={{ left: box.x, top: box.y - boxHeight / 2, width: box.width, height: boxHeight }}
        className={`${kind === "view" ? "view" : ""} ${marked.includes(name) ? "marked" : ""}`}
        data-tone={tone}
        data-is-lit={lit?.has(name)}
        onPointerEnter={() => setPointed(name)}
        onPointerLeave={() => setPointed(undefined)}
        onFocus={() => setPointed(name)}
        onBlur={() => setPointed(undefined)}
      >
        {state && <Icon aria-hidden />}
        <span className="clipped">
          {title}
          {note && <span className="clipped quiet">{note}</span>}
        </span>
        <span className="unseen">{label}</span>
      </Link>
    );
  });
  return (
    <div ref={frame} className="scroller">
      <nav className="graph" style={{ width, height }} aria-label={t("Lineage", "血缘")}>
        {bands.map((band) => (
          <div key={band.layer} className="band" style={{ left: band.x, width: band.width }}>
            {LAYERS[band.layer]}
          </div>
        ))}
        <svg className="edges" width={width} height={height} aria-hidden="true">
          {edges}
        </svg>
        {links}
      </nav>
    </div>
  );
}
