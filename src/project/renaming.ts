// A rename changes the warehouse and several files, which share no commit. So it first writes down
// what it will do, and the project cannot be used until all of that is done.
import type { Problem } from "../support/problem.js";

export const JOURNAL_FILE = "unfinished-rename.json";

export const UNFINISHED_RENAME: Problem = {
  place: { file: JOURNAL_FILE },
  cause: "A table is being renamed, or that was cut short.",
  remedy: `"tallyhouse rename --finish" completes it.`,
};
