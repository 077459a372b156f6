// A vehicle at its dock, with a trailer that is cut open to show how full it is.
import type { CSSProperties } from "react";
import { areaIn, type Bay, isInFront } from "./plan.js";
import { around, Box, depthOf, Flat, onScreen, type Span } from "./solids.js";

const BED = 7;
const TRAILER: Span = [2, 62];
const WIDTH = around(0, 22);
const CARTON = { length: 5.8, width: 10, height: 8.5 };
const CARTONS = 40;
const AXLES = [11, 20, 54, 73];

/** Empty only with nothing aboard, and full only when the plan is met. */
export function cartonsFor(share: number): number {
  return share > 0 ? Math.min(CARTONS, Math.max(1, Math.floor(share * CARTONS))) : 0;
}

/** Stacks of four, from the cab back to the door. */
function Cargo({ bay, count }: { bay: Bay; count: number }) {
  const cartons = Array.from({ length: count }, (_, number) => {
    const out = TRAILER[1] - 1 - (Math.floor(number / 4) + 0.5) * CARTON.length;
    const across = ((number % 2) - 0.5) * CARTON.width;
    const level = Math.floor(number / 2) % 2;
    const area = areaIn(bay, around(out, CARTON.length - 0.5), around(across, CARTON.width - 0.5));
    return { number, level, area };
  });
  return cartons
    .toSorted((one, other) => one.level - other.level || depthOf(one.area) - depthOf(other.area))
    .map(({ number, level, area }) => (
      <Box
        key={number}
        {...area}
        z={[BED + level * CARTON.height, BED + (level + 1) * CARTON.height - 0.4]}
        look={`carton shade-${(number * 7) % 3}`}
      />
    ));
}

/** Those of the side that faces the reader. */
function Wheels({ bay }: { bay: Bay }) {
  const isAlongX = bay.outward.x !== 0;
  const axis = isAlongX ? onScreen(1, 0) : onScreen(0, 1);
  return AXLES.map((out) => {
    const { x, y } = areaIn(bay, [out, out], WIDTH);
    const { left, top } = onScreen(x[1], y[1], 3.6);
    return (
      <g key={out} transform={`matrix(${axis.left} ${axis.top} 0 1 ${left} ${top})`}>
        <circle className="tyre" r={3.8} />
        <circle className="rim" r={1.6} />
      </g>
    );
  });
}

function Cab({ bay }: { bay: Bay }) {
  const width = around(0, 21);
  return (
    <>
      <Box {...areaIn(bay, [64.5, 80], width)} z={[3, 13]} look="cab" />
      <Box {...areaIn(bay, [65, 78.5], around(0, 20))} z={[13, 20]} look="window" />
      <Box {...areaIn(bay, [64.5, 78.5], width)} z={[20, 22]} look="cab" />
      {isInFront(bay) &&
        [-7, 7].map((across) => (
          <Box
            key={across}
            {...areaIn(bay, [80, 80.3], around(across, 4))}
            z={[6, 8]}
            look="lamp"
          />
        ))}
    </>
  );
}

export function Truck({ bay, cartons }: { bay: Bay; cartons: number }) {
  const trailer = areaIn(bay, TRAILER, WIDTH);
  const away = onScreen(bay.outward.x * 40, bay.outward.y * 40);
  const style = { "--away": `${away.left}px ${away.top}px` } as CSSProperties;
  return (
    <g className="truck" style={style}>
      <Flat {...areaIn(bay, [0, 82], around(0, 26))} look="shadow" />
      <Box {...areaIn(bay, [6, 70], around(0, 16))} z={[2, 5]} look="chassis" />
      {!isInFront(bay) && <Cab bay={bay} />}
      <Box {...trailer} z={[5, BED]} look="bed" />
      <g className="cargo">
        <Cargo bay={bay} count={cartons} />
      </g>
      <Box {...trailer} z={[BED, BED + 2 * CARTON.height + 1]} look="glass" />
      {isInFront(bay) && <Cab bay={bay} />}
      <Wheels bay={bay} />
    </g>
  );
}
