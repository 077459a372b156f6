// Where things stand. The data has no positions, so docks go clockwise around a platform, in order.
import { type Area, around, onScreen, type Point, type Span } from "./solids.js";

export const PLATFORM_HEIGHT = 7;
export const BAY_LENGTH = 86;

const DOCK_SPACING = 34;
const BELT_SPACING = 32;
const BELT_WIDTH = 16;
const SMALLEST_SIDE = 168;
const AISLE = 24;
const MARGIN = 6;

export interface Bay {
  /** The direction in which its vehicle drives off. */
  outward: { x: number; y: number };
  /** From the middle of the platform to its edge. */
  edge: number;
  /** Along that edge, clockwise from its middle. */
  offset: number;
}

/** A sign says less where there are many. */
export type Detail = "full" | "brief";

export interface Frame extends Point {
  width: number;
  height: number;
}

export interface Plan {
  edge: number;
  bays: Bay[];
  belts: Area[];
  detail: Detail;
  /** What the picture shows, with the signs. */
  frame: Frame;
}

const SIGNS = { full: { width: 142, height: 29 }, brief: { width: 150, height: 18 } };

/** Clockwise from the top of the picture. */
const SIDES = [
  { x: 0, y: -1 },
  { x: 1, y: 0 },
  { x: 0, y: 1 },
  { x: -1, y: 0 },
];

/** The sides that face the reader are filled first. */
const TURN_OF_SIDE = [2, 0, 1, 3];

export function isInFront({ outward }: Bay): boolean {
  return outward.x + outward.y > 0;
}

export function isOnTheRight({ outward }: Bay): boolean {
  return outward.x > outward.y;
}

function positionIn({ outward, edge, offset }: Bay, out: number, across: number) {
  return {
    x: outward.x * (edge + out) - outward.y * (offset + across),
    y: outward.y * (edge + out) + outward.x * (offset + across),
  };
}

/** `out` counts from the platform's edge, and `across` from the middle of the bay. */
export function areaIn(bay: Bay, out: Span, across: Span): Area {
  const one = positionIn(bay, out[0], across[0]);
  const other = positionIn(bay, out[1], across[1]);
  return {
    x: [Math.min(one.x, other.x), Math.max(one.x, other.x)],
    y: [Math.min(one.y, other.y), Math.max(one.y, other.y)],
  };
}

/** Beyond the vehicle's nose, on the side where neither it nor its neighbours are. */
export function signOf(bay: Bay, detail: Detail): Frame {
  const { width, height } = SIGNS[detail];
  const { x, y } = positionIn(bay, BAY_LENGTH + 4, 0);
  const nose = onScreen(x, y, isInFront(bay) ? 0 : 17);
  return {
    left: isOnTheRight(bay) ? nose.left : nose.left - width,
    top: isInFront(bay) ? nose.top : nose.top - height,
    width,
    height,
  };
}

function frameAround(parts: readonly Frame[]): Frame {
  const left = Math.min(...parts.map((part) => part.left)) - MARGIN;
  const top = Math.min(...parts.map((part) => part.top)) - MARGIN;
  const right = Math.max(...parts.map((part) => part.left + part.width)) + MARGIN;
  const bottom = Math.max(...parts.map((part) => part.top + part.height)) + MARGIN;
  return { left, top, width: right - left, height: bottom - top };
}

/** The middles of `count` equal parts of a length that lies around zero. */
function spread(count: number, length: number): number[] {
  return Array.from({ length: count }, (_, at) => ((at + 0.5) / count - 0.5) * length);
}

export function planOf(docks: number, belts: number, hasSigns: boolean): Plan {
  const perSide = Math.ceil(docks / SIDES.length);
  const detail = perSide <= 5 ? "full" : "brief";
  // A full sign is higher than a vehicle is wide.
  const spacing = detail === "full" ? 56 : DOCK_SPACING;
  const side = Math.max(SMALLEST_SIDE, perSide * spacing, belts * BELT_SPACING + 2 * AISLE);
  const edge = side / 2;
  const bays = SIDES.flatMap((outward, at) => {
    const count = Math.ceil((docks - (TURN_OF_SIDE[at] ?? 0)) / SIDES.length);
    return spread(count, side).map((offset) => ({ outward, edge, offset }));
  });
  const corner = onScreen(-edge, -edge, PLATFORM_HEIGHT + 24);
  const platform = { left: -side, top: corner.top, width: 2 * side, height: -2 * corner.top - 24 };
  const signs = bays.map((bay) => signOf(bay, detail));
  const noses = bays.map((bay) => {
    const { x, y } = positionIn(bay, BAY_LENGTH, 0);
    const { left, top } = onScreen(x, y);
    return { left: left - 16, top: top - 30, width: 32, height: 40 };
  });
  const inner = side - 2 * AISLE;
  return {
    edge,
    bays,
    belts: spread(belts, inner).map((y) => ({ x: around(0, inner), y: around(y, BELT_WIDTH) })),
    detail,
    frame: frameAround([platform, ...noses, ...(hasSigns ? signs : [])]),
  };
}
