// A full build of 90 days, one more day, and a run with nothing new, beside the peers.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { inScratchFolder, type Outcome } from "../measure.js";
import { type Contender, dbt, PEERS, setUp, TALLYHOUSE, tallyhouse } from "./contenders.js";
import { writeScans } from "./scans.js";
import { createTimings, ROUNDS, requireAgreement, timed } from "./timing.js";

const DAYS = 90;

/** Works so short that noise matters are done this often in a round. */
const SHORT_RUNS = 3;

export function builds(scansPerDay: number): Promise<Outcome> {
  return inScratchFolder(async (scratch) => {
    const data = join(scratch, "data");
    const timings = createTimings();
    const afterBuild = new Map<string, string>();
    const afterDay = new Map<string, string>();

    function timeShortWorks({ name }: Contender, folder: string): void {
      if (name === "dbt") {
        timings.add("nothing new: dbt", dbt(folder, "run"));
      }
      for (let run = 0; name === TALLYHOUSE.name && run < SHORT_RUNS; run += 1) {
        timings.add("nothing new: Tallyhouse", tallyhouse(folder, "run"));
        timings.add("--help", tallyhouse(folder, "--help"));
        timings.add("node -e 0", timed(folder, process.execPath, "-e", "0"));
      }
    }

    function compete(contender: Contender, round: number): void {
      const { name } = contender;
      const folder = join(scratch, name);
      const deliver = setUp(contender, folder, data);
      deliver(0, DAYS);
      timings.add(`build: ${name}`, contender.build(folder, DAYS));
      // Reading them back would take Spark as long as a small build, and no round differs.
      if (round === 1) {
        afterBuild.set(name, contender.figures(folder));
      }
      if (contender.addDay) {
        deliver(DAYS);
        timings.add(`day: ${name}`, contender.addDay(folder, DAYS));
        afterDay.set(`${name}, round ${round}`, contender.figures(folder));
      }
      timeShortWorks(contender, folder);
      rmSync(folder, { recursive: true });
    }

    await writeScans(data, DAYS + 1, scansPerDay);
    // In turns, so that a slow spell of the machine falls on all alike.
    const contenders = [TALLYHOUSE, ...PEERS];
    for (let round = 1; round <= ROUNDS; round += 1) {
      for (const contender of round % 2 === 1 ? contenders : contenders.toReversed()) {
        compete(contender, round);
      }
      requireAgreement("the full build", afterBuild);
      requireAgreement("one more day", afterDay);
      if ([...afterDay.values()].includes(afterBuild.get(TALLYHOUSE.name) ?? "")) {
        throw new Error("One more day has changed nothing.");
      }
    }
    return {
      measurements: timings.describe(),
      targets: [
        timings.atMost("build: Tallyhouse", 1.5, "build: DuckDB"),
        timings.atMost("build: Tallyhouse", 1, "build: dbt"),
        timings.atMost("build: Tallyhouse", 1, "build: SQLMesh"),
        timings.atMost("build: Tallyhouse", 1 / 3.5, "build: Spark"),
        timings.atMost("day: Tallyhouse", 1 / 3, "day: dbt"),
        timings.atMost("day: Tallyhouse", 1 / 3, "day: SQLMesh"),
        timings.atMost("day: Tallyhouse", 1 / 15, "build: Tallyhouse"),
        timings.atMost("nothing new: Tallyhouse", 1 / 5, "nothing new: dbt"),
        timings.atMost("--help", 3, "node -e 0"),
      ],
    };
  });
}
