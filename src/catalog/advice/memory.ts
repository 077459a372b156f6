// Builds that spill to disk, or soon will.
import type { Strain } from "../../engine/strain.js";
import { size } from "../../support/amounts.js";
import { known } from "../../support/collections.js";
import type { Advice, Facts } from "./advice.js";

/** Both are shares of the limit. A smaller spill may be other tables' rows that make room. */
const LEAST_SPILL = 0.1;
const NEAR_THE_LIMIT = 0.75;

export function memory({ project, measured }: Facts): Advice[] {
  return [...measured].flatMap(([name, { work, use }]): Advice[] => {
    const evidence = work?.strain && evidenceOf(work.strain);
    if (!evidence) {
      return [];
    }
    const fix = {
      en: "Raise engine.memory or lower engine.threads in tallyhouse.yaml, or have it take fewer rows and columns at once.",
      zh: "在 tallyhouse.yaml 中调高 engine.memory 或调低 engine.threads，或减少它一次处理的行和列。",
    };
    const place = known(project.tables, name).at();
    const saves = { seconds: use.seconds * shareOnDisk(work.strain), bytes: 0 };
    return [{ kind: "memory", subject: name, place, evidence, fix, saves }];
  });
}

function shareOnDisk(strain: Strain | undefined): number {
  return strain ? strain.spilled / (strain.spilled + strain.limit) : 0;
}

function evidenceOf({ limit, memory, spilled }: Strain): Advice["evidence"] | undefined {
  if (spilled >= limit * LEAST_SPILL) {
    return {
      en: `A build did not fit into the ${size(limit)} of memory, and spilled ${size(spilled)} to disk.`,
      zh: `一次构建超出了 ${size(limit)} 的内存上限，向磁盘溢写了 ${size(spilled)}。`,
    };
  }
  if (memory >= limit * NEAR_THE_LIMIT) {
    return {
      en: `A build took ${size(memory)} of the ${size(limit)} of memory. With more rows, it will spill or fail.`,
      zh: `一次构建用掉了 ${size(limit)} 内存上限中的 ${size(memory)}。数据再增长就会溢写或失败。`,
    };
  }
  return undefined;
}
