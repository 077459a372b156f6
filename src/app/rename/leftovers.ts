// What a rename leaves to a person.
import type { Problem } from "../../support/problem.js";
import { selectTables } from "../selector.js";
import type { Plan } from "./plan.js";

export function leftoversOf(plan: Plan): Problem[] {
  return [...mentionsLeft(plan), ...schedulesChanged(plan)];
}

/** Comments, descriptions and values are their writer's. */
function mentionsLeft({ from, after }: Plan): Problem[] {
  const mention = new RegExp(`(?<![\\p{L}\\d_])${from.replace(".", "\\.")}(?![\\p{L}\\d_])`, "iu");
  const own = after.files.filter(({ pack }) => !pack);
  const places = own.flatMap(({ label: file, text }) =>
    text.split("\n").flatMap((line, at) => (mention.test(line) ? { file, line: at + 1 } : [])),
  );
  return places.map((place) => ({
    place,
    cause: `This text still says ${from}.`,
    remedy: "Reword it, if it means the table.",
  }));
}

/** A pattern such as `dws.*` may match only one of the two names. */
function schedulesChanged({ from, to, before, after }: Plan): Problem[] {
  return after.schedules.flatMap(({ name, select, at }, index) => {
    const wasBuilt = selectTables(before, before.schedules[index]?.select).has(from);
    if (wasBuilt === selectTables(after, select).has(to)) {
      return [];
    }
    return {
      place: at("select"),
      cause: `The schedule ${name} ${wasBuilt ? "no longer builds" : "now also builds"} ${to}.`,
      remedy: "Adjust its selector, unless that is what you want.",
    };
  });
}
