// Commands that tell what is used, what it costs, and what to clean up.
import { type Command, Option } from "commander";
import { declare, givingRows, type RowOptions, workspaceOf } from "../options.js";

interface UsageOptions extends RowOptions {
  heat?: string;
}

const app = () => import("../../app/advise.js");
const printing = () => import("../print-advice.js");

export function addAdviceCommands(program: Command): void {
  givingRows(
    declare(program, "usage [words]", "Show how much each table and metric is read, and its cost", [
      "usage",
      "usage dws. --heat cold",
    ]),
  )
    .addOption(new Option("--heat <heat>", "only these").choices(["hot", "warm", "normal", "cold"]))
    .action(async (words: string | undefined, options: UsageOptions) => {
      const all = await (await app()).usage(workspaceOf(options));
      const shown = all.filter(
        ({ name, heat }) =>
          name.toLowerCase().includes(words?.toLowerCase() ?? "") &&
          heat === (options.heat ?? heat),
      );
      await (await printing()).deliverUsage(shown, options);
    });

  givingRows(
    declare(program, "advise", "Name what is unused, slow or wasteful, and how to mend it", [
      "advise",
      "advise --out advice.xlsx",
    ]),
  ).action(async (options: RowOptions) => {
    const report = await (await app()).advise(workspaceOf(options));
    await (await printing()).deliverAdvice(report, options);
  });
}
