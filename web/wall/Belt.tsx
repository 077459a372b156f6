// A belt is the fuller and the faster, the more it has carried lately. With nothing, it stands still.
import type { CSSProperties } from "react";
import { PLATFORM_HEIGHT } from "./plan.js";
import { type Area, around, Box, Flat, middleOf, onScreen } from "./solids.js";

export interface BeltFigure {
  name: string;
  figure: number;
}

const TOP = PLATFORM_HEIGHT + 5;
const SCANNER_HEIGHT = 12;
const PARCEL_ROOM = 11;
const LAST_STEP = 12;

/** Hubs differ a thousandfold, so each doubling is one step. */
function stepOf(figure: number): number {
  return figure > 0 ? Math.min(LAST_STEP, Math.ceil(Math.log2(figure + 1))) : 0;
}

/** At its end, where it hides no vehicle. */
export function beltSignOf({ x, y }: Area) {
  return onScreen(x[1], middleOf(y), PLATFORM_HEIGHT);
}

export function Belt({ area, figure }: { area: Area; figure: number }) {
  const { x, y } = area;
  const step = stepOf(figure);
  const length = x[1] - x[0] - 20;
  const places = Math.floor(length / PARCEL_ROOM);
  // Never more parcels than it has carried.
  const count = Math.min(Math.ceil(figure), Math.ceil((places * step) / LAST_STEP));
  const gap = length / Math.max(count, 1);
  // Each parcel moves to the place of the next, so the loop has no seam.
  const shift = onScreen(gap, 0);
  const style = {
    "--shift": `${shift.left}px ${shift.top}px`,
    "--seconds": `${gap / (5 + step * 1.5)}s`,
  } as CSSProperties;
  const starts = Array.from({ length: count }, (_, at) => x[0] + 16 + at * gap);
  const rollers = Array.from({ length: Math.floor(length / 6) + 1 }, (_, at) => x[0] + 16 + at * 6);
  return (
    <g className="belt" data-running={step > 0} style={style}>
      <Flat x={x} y={[y[0], y[1] + 4]} z={PLATFORM_HEIGHT} look="shadow" />
      <Box {...area} z={[PLATFORM_HEIGHT, TOP]} look="conveyor" />
      <Flat x={x} y={[y[0] + 1.2, y[1] - 1.2]} z={TOP} look="band" />
      {rollers.map((at) => (
        <Flat key={at} x={around(at, 0.5)} y={[y[0] + 1.2, y[1] - 1.2]} z={TOP} look="roller" />
      ))}
      <Box x={[x[0], x[0] + 13]} y={y} z={[TOP, TOP + SCANNER_HEIGHT]} look="scanner" />
      <Box
        x={[x[0] + 13, x[0] + 13.2]}
        y={around(middleOf(y), 12)}
        z={[TOP, TOP + 9]}
        look="mouth"
      />
      <g className="parcels">
        {starts.map((at) => (
          <g key={at} className="parcel">
            <Box x={around(at, 8)} y={around(middleOf(y), 9)} z={[TOP, TOP + 6.5]} look="carton" />
          </g>
        ))}
      </g>
    </g>
  );
}
