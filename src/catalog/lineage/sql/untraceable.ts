import type { Piece } from "../../../sql/pieces.js";

/** SQL that lineage does not understand, which the engine may well. */
export class Untraceable extends Error {
  readonly line: number | undefined;

  constructor(cause: string, piece: Piece | undefined) {
    super(cause);
    this.line = piece?.line;
  }
}

export function unexpected(piece: Piece | undefined): Untraceable {
  const what = piece ? `"${piece.name}" is not understood here` : "a clause is incomplete";
  return new Untraceable(what, piece);
}
