import type { Command, Option } from "commander";
import { createProgram } from "../../../src/cli/program.js";
import { plain } from "../markdown.js";
import type { Entry, Section } from "./surface.js";

export function commandSections(): Section[] {
  return createProgram().commands.flatMap((command) => sectionsOf(command, []));
}

function sectionsOf(command: Command, above: readonly string[]): Section[] {
  const words = [...above, command.name()];
  const operands = command.registeredArguments.map((operand) => {
    const name = `${operand.name()}${operand.variadic ? "..." : ""}`;
    return operand.required ? `<${name}>` : `[${name}]`;
  });
  const usages = [command.name(), ...command.aliases()].map((name) =>
    ["tallyhouse", ...above, name, ...operands].join(" "),
  );
  const own = {
    name: words.join(" "),
    shape: usages.join(", or "),
    meaning: `${plain(command.description())}.`,
    entries: command.options.filter(({ hidden }) => !hidden).map(entryOf),
  };
  return [own, ...command.commands.flatMap((below) => sectionsOf(below, words))];
}

function entryOf({ flags, argChoices, mandatory, defaultValue, description }: Option): Entry {
  const traits = [
    argChoices?.join(" | "),
    mandatory && "required",
    defaultValue !== undefined && `default ${JSON.stringify(defaultValue)}`,
  ];
  return { name: flags, shape: traits.filter(Boolean).join(", "), meaning: description };
}
