// From a floor's rows to what stands at each dock.
import type { Tile } from "../../src/project/schemas/board.js";
import type { Row } from "../api/client.js";
import { numberOf } from "../language/figures.js";
import { LOCALE, t } from "../language/language.js";

export const STATES = {
  loading: t("Loading", "装车中"),
  waiting: t("Waiting", "待装车"),
  overdue: t("Overdue", "超时未发"),
  idle: t("Idle", "空闲"),
};

export type State = keyof typeof STATES;

export interface Dock {
  name: string;
  state: State;
  loaded: number;
  planned: number | undefined;
  /** Loaded over planned, which can exceed 1. Without a plan, there is none. */
  share: number | undefined;
  vehicle: string | undefined;
  destination: string | undefined;
  due: string | undefined;
  left: string | undefined;
}

type Roles = NonNullable<Tile["docks"]>;

export function dockOf(row: Row, roles: Roles, clock: string): Dock {
  const text = (column: string | undefined) => (column && row[column]?.toString()) || undefined;
  const loaded = numberOf(row[roles.loaded]) ?? 0;
  const planned = numberOf(row[roles.planned]);
  const [status, due, left] = [text(roles.status), text(roles.due), text(roles.left)];

  function state(): State {
    if (status === "departed" || left) {
      return "idle";
    }
    if (due && due < clock) {
      return "overdue";
    }
    // Scans often come before the clerk's word that loading has begun.
    return status === "loading" || loaded > 0 ? "loading" : "waiting";
  }

  return {
    name: text(roles.name) ?? "",
    state: state(),
    loaded,
    planned,
    share: planned ? loaded / planned : undefined,
    vehicle: text(roles.vehicle),
    destination: text(roles.destination),
    due,
    left,
  };
}

const NAMES = new Intl.Collator(LOCALE, { numeric: true });

/** Dock 2 comes before dock 10. */
export function byName(one: { name: string }, other: { name: string }): number {
  return NAMES.compare(one.name, other.name);
}

/** On the wall of `SHA-HUB`, its dock `SHA-HUB-L01` is `L01`. */
export function localName(name: string, place: string | undefined): string {
  const rest = place && name.startsWith(place) ? name.slice(place.length) : "";
  return /^[-_ ./]./.test(rest) ? rest.slice(1) : name;
}
