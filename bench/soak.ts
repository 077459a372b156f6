// An hour of the guide's firm, with kills. Nothing may be lost, and neither memory nor files may creep.
import { deepStrictEqual } from "node:assert";
import { inScratchFolder, type Outcome, withServices } from "./measure.js";
import { percentile, type Sizes, sizesOf } from "./serving.js";

const KILLS = 12;
const MOST_GROWTH = 1.2;
/** A checkpoint writes beside the blocks that it replaces, and the logs come on top. */
const MOST_TIMES_A_BACKUP = 3;

interface Sample extends Sizes {
  progress: number;
}

/** The median of each third. */
function byThirds(samples: readonly Sample[], figureOf: (sample: Sample) => number): number[] {
  const third = samples.length / 3;
  const parts = [0, 1, 2].map((at) => samples.slice(at * third, (at + 1) * third));
  return parts.map((part) => percentile(part.map(figureOf), 0.5));
}

function growthOf(name: string, [, middle = 0, last = 0]: readonly number[]) {
  return { name: `${name}, last third ÷ middle`, value: last / middle, limit: MOST_GROWTH };
}

export function longSoak(seconds: number): Promise<Outcome> {
  return inScratchFolder((scratch) =>
    withServices(scratch, async ({ start }) => {
      const { LONG_LIFE, soak } = await import("../scripts/courier/soak.js");
      await start("mysql");
      await start("kafka");
      const samples: Sample[] = [];
      const { found, expected, faults, answers, backupMegabytes } = await soak(scratch, {
        seed: process.env.SOAK_SEED ?? "long",
        seconds,
        kills: KILLS,
        watch: ({ pid, folder }, progress) => {
          samples.push({ progress, ...sizesOf(pid(), folder) });
        },
      });
      deepStrictEqual({ ...found, faults }, { ...expected, faults: [] });

      const ofOneProcess = samples.filter(
        ({ progress }) => progress > LONG_LIFE.from && progress < LONG_LIFE.to,
      );
      const memory = byThirds(ofOneProcess, ({ memoryMegabytes }) => memoryMegabytes);
      const files = byThirds(samples, ({ fileMegabytes }) => fileMegabytes);
      // Rows come at an even rate, so files that only hold them grow with the time.
      const filesByTime = byThirds(samples, (sample) => sample.fileMegabytes / sample.progress);
      const inMegabytes = (figures: number[]) => `${figures.map(Math.round).join(", ")} MB`;
      return {
        measurements: {
          "orders and scans": `${found.ledger.orders} and ${found.ledger.scans}`,
          "kills, and answers to each reader": `${3 * KILLS} and ${answers}`,
          "memory of one process, by thirds": inMegabytes(memory),
          "files, by thirds": inMegabytes(files),
        },
        targets: [
          growthOf("memory", memory),
          growthOf("files per row", filesByTime),
          // A steady leak would grow just as the rows do, but a backup does not copy it.
          {
            name: "files at the end ÷ a backup",
            value: (samples.at(-1)?.fileMegabytes ?? Number.NaN) / backupMegabytes,
            limit: MOST_TIMES_A_BACKUP,
          },
        ],
      };
    }),
  );
}
