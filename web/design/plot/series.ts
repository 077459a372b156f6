import type { ScaleLinear } from "d3-scale";

export interface Series {
  name: string;
  /** One for each place. */
  values: (number | undefined)[];
  /** From 0. */
  colour: number;
  /** Drawn dashed and behind, as what the others are compared with. */
  isEarlier?: boolean;
  /** What a place is called for this series, if that differs. */
  placeNames?: string[];
  open?(place: number): void;
}

/** Where the first series should lie. Each list has one item for each place. */
export interface Limits {
  name: string;
  ranges: ({ low: number | null; high: number | null; text: string } | undefined)[];
  flags: ("warning" | "bad" | undefined)[];
}

export interface PlotProps {
  label: string;
  shape: "line" | "bars" | "stack";
  places: { name: string; short: string }[];
  series: Series[];
  limits?: Limits;
  /** The axis need not start at zero, since it is the movement that matters. */
  isZoomed?: boolean;
  /** The place that is still under way. A line reaches it dotted. */
  unfinished?: number | undefined;
  format(value: number, form: "brief" | "full"): string;
}

export interface Layout {
  x(place: number): number;
  y: ScaleLinear<number, number>;
  step: number;
}

const COLOURS = 8;

export function colourOf({ colour }: Series): string {
  return `var(--series-${(colour % COLOURS) + 1})`;
}

/** From where to where each value reaches. A stack grows away from zero on both sides. */
export function extents({ shape, series }: PlotProps): ([number, number] | undefined)[][] {
  const reached = new Map<string, number>();
  return series.map(({ values, isEarlier }) =>
    values.map((value, at) => {
      if (value === undefined || shape !== "stack" || isEarlier) {
        return value === undefined ? undefined : [0, value];
      }
      const key = `${at} ${value < 0}`;
      const start = reached.get(key) ?? 0;
      reached.set(key, start + value);
      return [start, start + value];
    }),
  );
}
