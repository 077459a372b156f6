import type { Engine, Writer } from "./engine.js";

/** A writer commits unless its work throws, so an unwanted outcome leaves as if it were an error. */
export async function commitIf<Outcome>(
  engine: Engine,
  work: (writer: Writer) => Promise<Outcome>,
  isWanted: (outcome: Outcome) => boolean,
): Promise<Outcome> {
  class Unwanted {
    constructor(readonly outcome: Outcome) {}
  }
  try {
    return await engine.write(async (writer) => {
      const outcome = await work(writer);
      if (!isWanted(outcome)) {
        throw new Unwanted(outcome);
      }
      return outcome;
    });
  } catch (thrown) {
    if (thrown instanceof Unwanted) {
      return thrown.outcome;
    }
    throw thrown;
  }
}
