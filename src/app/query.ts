// Answers a person's own SQL.
import { sentenceOf } from "../build/findings.js";
import { tablesIn } from "../catalog/use/entries-of.js";
import { EngineError } from "../engine/engine.js";
import { renderSql } from "../sql/render.js";
import { QUERY_STARTS, significantTokens, syntaxOf, withoutSemicolon } from "../sql/tokens.js";
import { usageError } from "../support/problem.js";
import { FILES } from "../warehouse/batches.js";
import { IMAGES, POSITIONS } from "../warehouse/images.js";
import { ERASURES } from "../warehouse/removals.js";
import { FACTS } from "../warehouse/state.js";
import type { Consumer } from "./answers.js";
import { countRead } from "./counting.js";
import { projectOf, reading, type Workspace } from "./workspace.js";

const READING_STARTS = [...QUERY_STARTS, "show", "describe", "summarize", "explain"];

/** The others hold what was derived from secrets, or a feed's position, which an API may make one. */
function isOpenToQueries(table: string): boolean {
  return ![ERASURES, FACTS, FILES, IMAGES, POSITIONS].some(({ name }) => name === table);
}

/**
 * Works even while the project's files have mistakes, since that is when one wants to look. A confined
 * query reaches nothing but the warehouse's tables.
 */
export async function askQuery<Outcome>(
  workspace: Workspace,
  typed: string,
  consume: Consumer<Outcome>,
  { isConfined = false } = {},
): Promise<Outcome> {
  const query = withoutSemicolon(typed);
  const tokens = significantTokens(query);
  if (tokens.length === 0 || tokens.some((token) => token.text === ";")) {
    throw usageError({ cause: "This is not one statement.", remedy: "Give a single SELECT." });
  }
  // Even a transaction that may only read can write files, with copy or export.
  if (!READING_STARTS.includes(syntaxOf(tokens[0]))) {
    throw usageError({ cause: "This is not a query. It can only read.", remedy: "Give a SELECT." });
  }
  const { project } = await projectOf(workspace);
  return reading(workspace, project, async ({ reader, context }) => {
    try {
      const sql = renderSql(query, context);
      if (isConfined) {
        await reader.confine(sql, (await reader.tables()).filter(isOpenToQueries));
      }
      // Before the rows, since one who has seen enough of them has read the table too.
      countRead(workspace, project, { tables: tablesIn(query) });
      return await consume({ reader, sql, warnings: [] });
    } catch (error) {
      if (error instanceof EngineError && error.fault === "statement") {
        const remedy = `Correct the query. "select name from meta.tables" lists what there is.`;
        throw usageError({
          place: { file: "query", line: error.line },
          cause: sentenceOf(error),
          remedy,
        });
      }
      throw error;
    }
  });
}
