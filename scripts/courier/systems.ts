// The firm's order system, scan topic and report database, on the servers of scripts/services.
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Admin, Producer } from "@platformatic/kafka";
import { sum } from "../../src/support/collections.js";
import { wallClock } from "../../src/support/time.js";
import { connect } from "../services/clients.js";
import { endOffsetsOf, kafkaDetails } from "../services/kafka.js";
import { entryOf } from "../services/processes.js";
import { BRANCHES, type Parcel, type Scan, ZONE } from "./firm.js";

const TOPIC = "scans";
const MOST_ATTEMPTS = 900;

const TABLES = [
  `create table t_branch (
    site_code varchar(8) primary key,
    site_name varchar(40),
    city varchar(40),
    province varchar(40)
  )`,
  `create table t_consignment (
    id bigint primary key,
    bill_code varchar(20) not null unique,
    from_branch varchar(8),
    to_branch varchar(8),
    svc tinyint,
    fee_fen int,
    is_void tinyint,
    gmt_create datetime,
    gmt_modified datetime,
    index (gmt_modified)
  )`,
];

export type Systems = Awaited<ReturnType<typeof openSystems>>;

/** As the firm's own programs would, it waits for a server that is down. */
async function patiently<Outcome>(work: () => Promise<Outcome>): Promise<Outcome> {
  for (let attempt = 1; attempt < MOST_ATTEMPTS; attempt += 1) {
    try {
      return await work();
    } catch {
      await sleep(200);
    }
  }
  return work();
}

async function runOn(url: string, sql: string) {
  const session = await connect(url);
  return session.run(sql).finally(session.close);
}

function valuesOf(rows: readonly (readonly (string | number)[])[]): string {
  return rows.map((row) => `(${row.map((value) => `'${value}'`).join(", ")})`).join(", ");
}

async function newDatabase(): Promise<string> {
  const home = entryOf<{ url: string }>("mysql")?.url ?? "";
  const name = `courier_${randomBytes(4).toString("hex")}`;
  await runOn(home, `create database ${name}`);
  return home.replace(/shop$/, name);
}

function orderRow(parcel: Parcel) {
  const { id, billCode, origin, destination, service, feeFen, isVoid, orderedAt } = parcel;
  const stamps = [orderedAt, wallClock(new Date(), ZONE.name)];
  return [id, billCode, origin.code, destination.code, service, feeFen, Number(isVoid), ...stamps];
}

function scanMessage({ billCode, code, at, branch }: Scan) {
  const opTime = Date.parse(`${at.replace(" ", "T")}${ZONE.offset}`);
  const value = JSON.stringify({ billCode, opCode: code, opTime, branch: branch.code });
  return { topic: TOPIC, key: Buffer.from(billCode), value: Buffer.from(value) };
}

/** All are empty but for the list of branches. The topic has the guide's name, so there is one firm at a time. */
export async function openSystems() {
  const [orders, reports] = [await newDatabase(), await newDatabase()];
  for (const sql of TABLES) {
    await runOn(orders, sql);
  }
  await runOn(orders, `insert into t_branch values ${valuesOf(BRANCHES.map(Object.values))}`);

  const { address } = kafkaDetails();
  const options = { clientId: "courier", bootstrapBrokers: [address], retries: 0 };
  const admin = new Admin(options);
  const producer = new Producer(options);
  if ((await admin.listTopics()).includes(TOPIC)) {
    await admin.deleteTopics({ topics: [TOPIC] });
  }
  await patiently(() => admin.createTopics({ topics: [TOPIC], partitions: 3 }));

  return {
    secrets: { OMS_URL: orders, REPORTS_URL: reports, KAFKA_URL: `kafka://${address}` },
    async save(parcels: readonly Parcel[]): Promise<void> {
      const sql = () => `replace into t_consignment values ${valuesOf(parcels.map(orderRow))}`;
      await patiently(() => runOn(orders, sql()));
    },
    /** A send that fails may still have been written, so the topic may get a scan twice. */
    async send(scans: readonly Scan[]): Promise<void> {
      if (scans.length > 0) {
        await patiently(() => producer.send({ messages: scans.map(scanMessage), acks: -1 }));
      }
    },
    countMessages: async () => sum(await patiently(() => endOffsetsOf(admin, TOPIC))),
    askOrders: (sql: string) => runOn(orders, sql),
    askReports: (sql: string) => runOn(reports, sql),
    close: () => Promise.all([admin.close(), producer.close()]),
  };
}
