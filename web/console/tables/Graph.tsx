import { useLayoutEffect, useMemo, useRef, useState } from "react";
import { Link } from "wouter";
import type { Parameters } from "../../api/client.js";
import { t } from "../../language/language.js";
import { tableAddress } from "../addresses.js";
import { lookOf } from "../State.js";
import { BOX_HEIGHT, edgeBetween, layOut, lineageOf, type Vertex } from "./layout.js";
import "./graph.css";

const LAYERS = [
  t("Sources · ods → dwd", "数据源 · ods → dwd"),
  t("Detail · dwd, dim", "明细层 · dwd、dim"),
  t("Summaries · dws", "汇总层 · dws"),
  t("Reports · ads", "应用层 · ads"),
];

interface GraphProps {
  tables: readonly Vertex[];
  /** Absent while they are not known. */
  states: ReadonlyMap<string, string> | undefined;
  /** Those that were asked for. */
  marked: readonly string[];
  /** For the links to the tables' pages. */
  parameters?: Parameters;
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
export function Graph({ tables, states, marked, parameters }: GraphProps) {
  const { frame, room } = useRoom();
  const [pointed, setPointed] = useState<string>();
  const { width, height, bands, boxes } = useMemo(() => layOut(tables, room), [tables, room]);
  const lit =
    pointed !== undefined && boxes.has(pointed) ? lineageOf(tables, [pointed]) : undefined;
  const views = new Set(tables.filter(({ kind }) => kind === "view").map(({ name }) => name));

  const [first = ""] = marked;
  const sought = boxes.get(first);
  const middle = sought && sought.x + sought.width / 2;
  // On a narrow screen, what was asked for may lie out of sight.
  useLayoutEffect(() => {
    if (middle !== undefined) {
      frame.current?.scrollTo({ left: middle - room / 2 });
    }
  }, [frame, middle, room]);

  const edges = tables.flatMap(({ name, reads }) =>
    reads.map((input) => {
      const [from, to] = [boxes.get(input), boxes.get(name)];
      const isLit = lit?.has(input) && lit.has(name);
      return (
        from &&
        to && <path key={`${input} ${name}`} d={edgeBetween(from, to)} data-is-lit={isLit} />
      );
    }),
  );
  const links = [...boxes].map(([name, box]) => {
    const state = states?.get(name);
    const { label, tone, icon: Icon } = lookOf(state ?? "");
    return (
      <Link
        key={name}
        href={tableAddress(name, parameters)}
        title={`${name} ${label}`}
        style={{ left: box.x, top: box.y - BOX_HEIGHT / 2, width: box.width, height: BOX_HEIGHT }}
        className={`${views.has(name) ? "view" : ""} ${marked.includes(name) ? "marked" : ""}`}
        data-tone={tone}
        data-is-lit={lit?.has(name)}
        onPointerEnter={() => setPointed(name)}
        onPointerLeave={() => setPointed(undefined)}
        onFocus={() => setPointed(name)}
        onBlur={() => setPointed(undefined)}
      >
        {state && <Icon aria-hidden />}
        <span className="clipped">{name}</span>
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
