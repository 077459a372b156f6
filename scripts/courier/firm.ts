// A made-up courier firm, and its own books of what has happened to each parcel.
import { createRandom } from "../../src/simulate/random.js";
import { addDays, addSeconds, dayOf, wallClock } from "../../src/support/time.js";

export const ZONE = { name: "Asia/Shanghai", offset: "+08:00" };
export const BRANCHES = [
  { code: "HZ1", name: "West Lake", city: "Hangzhou", province: "Zhejiang" },
  { code: "HZ2", name: "Binjiang", city: "Hangzhou", province: "Zhejiang" },
  { code: "NB1", name: "Haishu", city: "Ningbo", province: "Zhejiang" },
  { code: "NJ1", name: "Gulou", city: "Nanjing", province: "Jiangsu" },
  { code: "SZ1", name: "Gusu", city: "Suzhou", province: "Jiangsu" },
  { code: "HF1", name: "Shushan", city: "Hefei", province: "Anhui" },
];

/** Picked up, in transit, arrived, out for delivery, signed. */
export const STAGES = ["10", "20", "30", "40", "50"];
const HOUR = 3600;

type Branch = (typeof BRANCHES)[number];

export interface Scan {
  billCode: string;
  code: string;
  at: string;
  branch: Branch;
}

export interface Parcel {
  id: number;
  billCode: string;
  origin: Branch;
  destination: Branch;
  service: number;
  feeFen: number;
  isVoid: boolean;
  orderedAt: string;
  scans: Scan[];
  hasProblem: boolean;
}

/** A line of the partner's workbook. */
export interface Problem {
  billCode: string;
  kind: string;
  at: string;
}

export type Firm = ReturnType<typeof createFirm>;

/**
 * Orders are of the three days that ended two days ago, and take under two days to arrive. So a
 * seed gives the same figures on any day, and all of them lie within a board's last seven days.
 */
export function createFirm(seed: string) {
  const random = createRandom(seed);
  const start = addDays(dayOf(wallClock(new Date(), ZONE.name)), -5);
  const parcels: Parcel[] = [];
  let underWay: Parcel[] = [];

  function order(): Parcel {
    const id = parcels.length + 1;
    const parcel = {
      id,
      billCode: `CR${100_000 + id}`,
      origin: random.pick(BRANCHES),
      destination: random.pick(BRANCHES),
      service: 1 + random.below(2),
      feeFen: 800 + random.below(4000),
      isVoid: false,
      orderedAt: addSeconds(start, random.below(72 * HOUR)),
      scans: [],
      hasProblem: false,
    };
    parcels.push(parcel);
    underWay.push(parcel);
    return parcel;
  }

  /** Corrects an order's fee, or now and then voids it. */
  function amend(): Parcel {
    const parcel = random.pick(parcels);
    parcel.isVoid ||= parcel.scans.length === 0 && random.chance(0.3);
    parcel.feeFen += 1 + random.below(100);
    return parcel;
  }

  function scanOnce(parcel: Parcel, signingCode: string): Scan {
    const { billCode, origin, destination, orderedAt, scans } = parcel;
    const scan = {
      billCode,
      code: STAGES.with(-1, signingCode)[scans.length] ?? "",
      at: addSeconds(scans.at(-1)?.at ?? orderedAt, 2 * HOUR + random.below(7 * HOUR)),
      branch: scans.length < 2 ? origin : destination,
    };
    scans.push(scan);
    return scan;
  }

  /** Moves a share of the parcels one stage on. A scanner sends one scan in fifty twice. */
  function move(share: number, signingCode = "50"): Scan[] {
    underWay = underWay.filter(({ scans, isVoid }) => !isVoid && scans.length < STAGES.length);
    return underWay
      .filter(() => random.chance(share))
      .map((parcel) => scanOnce(parcel, signingCode))
      .flatMap((scan) => (random.chance(0.02) ? [scan, scan] : [scan]));
  }

  function reportProblem(): Problem {
    const parcel = random.pick(parcels.filter(({ isVoid, hasProblem }) => !isVoid && !hasProblem));
    parcel.hasProblem = true;
    const at = addSeconds(parcel.orderedAt, 20 * HOUR);
    return { billCode: parcel.billCode, kind: random.pick(["破损", "拒收", "改址"]), at };
  }

  function several<Item>(make: () => Item): (count: number) => Item[] {
    return (count) => Array.from({ length: count }, make);
  }

  return {
    parcels,
    move,
    order: several(order),
    amend: several(amend),
    reportProblems: several(reportProblem),
  };
}
