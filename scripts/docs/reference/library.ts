// Asks the compiler for the package's exports, and for every type of ours that they lead to.
import { join } from "node:path";
import {
  API,
  type Checker,
  type Symbol as Declared,
  SymbolFlags,
  type Type,
  TypeFormatFlags,
} from "typescript/sync";
import { PACKAGE_FOLDER } from "../../../src/support/package.js";
import type { Entry, Section } from "./surface.js";

const INDEX = join(PACKAGE_FOLDER, "src/index.ts");
const IN_FULL = TypeFormatFlags.NoTruncation | TypeFormatFlags.UseAliasDefinedOutsideCurrentScope;

export function librarySections(): Section[] {
  const compiler = new API({ cwd: PACKAGE_FOLDER });
  try {
    const snapshot = compiler.createSnapshot({ openFiles: [INDEX] });
    const checker = snapshot.getDefaultProjectForFile(INDEX)?.checker;
    const index = checker?.getSymbolOfSourceFile(INDEX);
    if (!checker || !index) {
      throw new Error(`${INDEX} is no module of the project.`);
    }
    return sectionsOf(checker, checker.getExportsOfModule(index));
  } finally {
    compiler.close();
  }
}

function isOurs({ declarations }: Declared): boolean {
  return declarations.some(({ path }) => !path.includes("node_modules"));
}

function nameOf(type: Type): Declared | undefined {
  const own = type.getAliasSymbol() ?? (type.isClassOrInterface() ? type.getSymbol() : undefined);
  return own && isOurs(own) ? own : undefined;
}

function sectionsOf(checker: Checker, exported: readonly Declared[]): Section[] {
  const membersOf = (type: Type) => (type.isUnionType() ? [] : type.getProperties().filter(isOurs));
  const spell = (type: Type, flags = IN_FULL) => checker.typeToString(type, undefined, flags);

  function partsOf(type: Type): readonly Type[] {
    const symbols = [
      ...membersOf(type),
      ...type.getCallSignatures().flatMap((call) => call.getParameters()),
    ];
    return [
      ...symbols.map((symbol) => checker.getTypeOfSymbol(symbol)),
      ...type.getCallSignatures().map((call) => call.getReturnType()),
      ...type.getIndexInfos().map(({ valueType }) => valueType),
      ...(type.isUnionType() ? type.getTypes() : []),
      ...(type.isTypeReference() ? checker.getTypeArguments(type) : []),
    ];
  }

  function entryOf(member: Declared): Entry {
    return {
      name: `${member.name}${member.flags & SymbolFlags.Optional ? "?" : ""}`,
      shape: spell(checker.getTypeOfSymbol(member)),
      meaning: "",
    };
  }

  function sectionOf(symbol: Declared, type: Type, isExported: boolean): Section {
    const entries = membersOf(type).map(entryOf);
    const whole = entries.length > 0 ? [] : [spell(type, IN_FULL | TypeFormatFlags.InTypeAlias)];
    return {
      name: symbol.name,
      shape: [...whole, ...(isExported ? [] : ["not exported"])].join(", "),
      meaning: "",
      entries,
    };
  }

  const roots = new Map(
    exported.map((given) => {
      const symbol = given.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(given) : given;
      const isType = symbol.flags & SymbolFlags.Type;
      const type = isType
        ? checker.getDeclaredTypeOfSymbol(symbol)
        : checker.getTypeOfSymbol(symbol);
      return [type, symbol];
    }),
  );
  // A set that is being walked also visits what is added to it.
  const reached = new Set(roots.keys());
  for (const type of reached) {
    for (const part of partsOf(type)) {
      reached.add(part);
    }
  }
  return [...reached].flatMap((type) => {
    const symbol = roots.get(type) ?? nameOf(type);
    return symbol ? [sectionOf(symbol, type, roots.has(type))] : [];
  });
}
