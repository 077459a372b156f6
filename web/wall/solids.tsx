// Boxes on a floor, seen from one corner. x runs down to the right, y down to the left, and z up.
export type Span = readonly [from: number, to: number];

export interface Area {
  x: Span;
  y: Span;
}

export interface Point {
  left: number;
  top: number;
}

const SLOPE = 0.56;

export function onScreen(x: number, y: number, z = 0): Point {
  return { left: x - y, top: (x + y) * SLOPE - z };
}

export function middleOf([from, to]: Span): number {
  return (from + to) / 2;
}

export function around(middle: number, length: number): Span {
  return [middle - length / 2, middle + length / 2];
}

/** What has the lower depth is further away, and is drawn first. */
export function depthOf({ x, y }: Area): number {
  return middleOf(x) + middleOf(y);
}

function outline(...corners: Point[]): string {
  return corners.map(({ left, top }) => `${left.toFixed(1)},${top.toFixed(1)}`).join(" ");
}

export function Flat({ x, y, z = 0, look }: Area & { z?: number; look: string }) {
  const points = outline(
    onScreen(x[0], y[0], z),
    onScreen(x[1], y[0], z),
    onScreen(x[1], y[1], z),
    onScreen(x[0], y[1], z),
  );
  return <polygon className={look} points={points} />;
}

/** The three faces that can be seen. `look` is a class that gives it a colour. */
export function Box({ x, y, z, look }: Area & { z: Span; look: string }) {
  const upright = (farX: number, farY: number) =>
    outline(
      onScreen(farX, farY, z[1]),
      onScreen(x[1], y[1], z[1]),
      onScreen(x[1], y[1], z[0]),
      onScreen(farX, farY, z[0]),
    );
  return (
    <g className={`solid ${look}`}>
      <polygon className="left-face" points={upright(x[0], y[1])} />
      <polygon className="right-face" points={upright(x[1], y[0])} />
      <Flat x={x} y={y} z={z[1]} look="top-face" />
    </g>
  );
}
