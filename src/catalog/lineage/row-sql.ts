// SQL that stands in a YAML file and sees one row at a time.

import { piecesOf } from "../../sql/pieces.js";
import type { Place, Problem } from "../../support/problem.js";
import type { Asset, Inputs } from "./assets.js";
import { traceExpression } from "./sql/expression.js";
import type { Scope } from "./sql/scope.js";
import { Untraceable } from "./sql/untraceable.js";

/** Anything but untraceable SQL is thrown again. */
export function doubtAbout(asset: Asset, error: unknown, place: Place | undefined): Problem {
  if (!(error instanceof Untraceable)) {
    throw error;
  }
  return {
    ...(place && { place }),
    cause: `${asset.name} cannot be traced: ${error.message}.`,
    remedy: "Every column that it could read is counted among its inputs.",
  };
}

/** Where it cannot be traced, `asset` gets a doubt, and `guess` gives the inputs. */
export function traceRowSql(asset: Asset, sql: string, scope: Scope, guess: () => Inputs): Inputs {
  try {
    return traceExpression(piecesOf(sql), scope);
  } catch (error) {
    asset.doubt = doubtAbout(asset, error, asset.at?.());
    return guess();
  }
}
