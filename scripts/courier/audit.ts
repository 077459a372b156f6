// Lays the firm's own books beside what the warehouse and the report table say.
import { sum, unique } from "../../src/support/collections.js";
import { BRANCHES, type Firm, type Parcel, STAGES } from "./firm.js";
import type { Systems } from "./systems.js";

const METRICS = ["ordered", "freight", "signed", "exceptions"];

type Row = Record<string, string | number | null>;

/** Runs the command with `--format json`. */
export type Ask = (line: string) => Promise<Row[]>;

export function isSigned({ scans }: Parcel): boolean {
  return scans.length === STAGES.length;
}

/** As the pack defines them: signings count where they happen, and the rest where the order was placed. */
export function booksOf({ parcels }: Firm, province: string) {
  const valid = parcels.filter(({ isVoid }) => !isVoid);
  const sent = valid.filter(({ origin }) => origin.province === province);
  const received = valid.filter(({ destination }) => destination.province === province);
  const pickedUp = sent.filter(({ scans }) => scans.length > 0);
  return {
    ordered: sent.length,
    freight: sum(pickedUp.map(({ feeFen }) => feeFen)) / 100,
    signed: received.filter(isSigned).length,
    exceptions: sent.filter(({ hasProblem }) => hasProblem).length,
  };
}

/** The two sides are equal once the warehouse has caught up. */
export async function audit(firm: Firm, systems: Systems, ask: Ask) {
  const provinces = unique(BRANCHES.map(({ province }) => province)).toSorted();
  const figures = provinces.map((name) => [name, ...Object.values(booksOf(firm, name))]);
  const orders = firm.parcels.filter(({ isVoid }) => !isVoid).length;
  const expected = {
    orderSystem: orders,
    ledger: {
      orders,
      messages: await systems.countMessages(),
      scans: sum(firm.parcels.map(({ scans }) => scans.length)),
      problems: firm.parcels.filter(({ hasProblem }) => hasProblem).length,
      unsettled: 0,
    },
    metrics: figures,
    reportTable: figures,
  };

  const [counted] = await systems.askOrders("select count(*) from t_consignment where not is_void");
  const names = METRICS.map((name) => `express.${name}`);
  const metrics = await ask(`metric ${names.join()} --by province --order province`);
  const reported = await systems.askReports(`
    select province, ${METRICS.map((name) => `sum(${name})`).join(", ")}
    from site_day
    group by province
    order by province`);
  const found = {
    orderSystem: Number(counted?.[0]),
    ledger: ledgerFigures(await ask("ledger")),
    metrics: metrics.map(Object.values).map(withNumbers),
    reportTable: reported.map(withNumbers),
  };
  return { expected, found };
}

function withNumbers([name, ...figures]: readonly unknown[]): unknown[] {
  return [name, ...figures.map(Number)];
}

function ledgerFigures(ledger: readonly Row[]) {
  const lineOf = (name: string) => ledger.find(({ source }) => source === name);
  return {
    orders: lineOf("express_order")?.kept,
    messages: lineOf("express_event")?.received,
    scans: lineOf("express_event")?.kept,
    problems: lineOf("express_exception")?.kept,
    unsettled: sum(ledger.map(({ pending, rejected }) => Number(pending) + Number(rejected))),
  };
}
