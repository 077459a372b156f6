// The lengths of period by which a metric can be asked, shortest first.
export const GRAINS = ["hour", "day", "week", "month", "quarter", "year"] as const;
export type Grain = (typeof GRAINS)[number];

export function isGrain(name: string): name is Grain {
  return GRAINS.some((grain) => grain === name);
}
