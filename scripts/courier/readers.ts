// People who keep asking the server, and would notice an answer that cannot be right.
import type { Installation } from "./installation.js";

const BY_PROVINCE = "metrics/query?metrics=express.ordered,express.signed&by=province";
const LAYERS = `
  select
    (select count(*) from dwd.express_order) as orders,
    (select count(*) from dwd.express_parcel) as parcels,
    (select sum(ordered) from dws.express_order_day) as summed,
    (select count(*) from dwd.express_event) as scans`;

type Row = Record<string, unknown>;

export async function createReaders({ url, type }: Installation, onFault: (fault: string) => void) {
  const analyst = await type("token create analyst --role analyst");
  const manager = await type("token create manager --role viewer --where province=Zhejiang");
  const answers = { manager: 0, analyst: 0 };
  let mostScans = 0;

  /** Gives no rows while the server is down. Any answer that it does give must be a good one. */
  async function ask(token: string, path: string, body?: object): Promise<Row[]> {
    const headers = { authorization: `Bearer ${token.trim()}`, "content-type": "application/json" };
    const request = body ? { method: "POST", body: JSON.stringify(body) } : {};
    const answer = await fetch(`${url}/api/v1/${path}`, { headers, ...request })
      .then(async (response) => ({ status: response.status, text: await response.text() }))
      .catch(() => undefined);
    if (answer?.status === 200) {
      return (JSON.parse(answer.text) as { rows: Row[] }).rows;
    }
    if (answer) {
      onFault(`${path} was answered with ${answer.status}: ${answer.text}`);
    }
    return [];
  }

  async function readAsManager(): Promise<void> {
    const rows = await ask(manager, BY_PROVINCE);
    answers.manager += Math.sign(rows.length);
    if (rows.some(({ province }) => province !== "Zhejiang")) {
      onFault(`The manager saw another province: ${JSON.stringify(rows)}`);
    }
  }

  async function readAsAnalyst(): Promise<void> {
    for (const row of await ask(analyst, "sql", { sql: LAYERS })) {
      answers.analyst += 1;
      if (new Set([row.orders, row.parcels, row.summed].map(Number)).size > 1) {
        onFault(`The layers disagreed: ${JSON.stringify(row)}`);
      }
      if (Number(row.scans) < mostScans) {
        onFault(`Published scans went from ${mostScans} back to ${row.scans}.`);
      }
      mostScans = Number(row.scans);
    }
  }

  return {
    readAsManager,
    readAsAnalyst,
    answers: () => Math.min(answers.manager, answers.analyst),
  };
}
