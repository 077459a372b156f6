import type { ReactNode } from "react";
import type { Problem } from "../../src/support/problem.js";
import type { Rows } from "../api/client.js";
import { RowsTable } from "../design/Table.js";
import { t } from "../language/language.js";
import { State } from "./State.js";
import { worded } from "./wording.js";

interface Sample {
  columns: object[];
  rows: object[];
}

interface FindingProps {
  state: string;
  title?: ReactNode;
  problem?: (Problem & { sample?: Sample | undefined }) | null | undefined;
  actions?: ReactNode;
}

export function asRows(sample: Sample): Rows {
  return { ...sample, more: false, warnings: [] } as Rows;
}

function placeOf({ place }: Pick<Problem, "place">): string {
  return [place?.file, place?.line].filter(Boolean).join(":");
}

/** An item of a list of `findings`: what is the matter, where, and what to do. */
export function Finding({ state, title, problem, actions }: FindingProps) {
  const label = t("Rows that show it", "查看示例行");
  return (
    <li>
      <div>
        <State state={state} />
      </div>
      <div className="finding-text">
        {title && <h3>{title}</h3>}
        {problem && <p>{worded(problem.cause)}</p>}
        {problem?.remedy && <p className="quiet">{worded(problem.remedy)}</p>}
        {problem?.place && <p className="quiet mono">{placeOf(problem)}</p>}
        {problem?.sample && (
          <details>
            <summary>{label}</summary>
            <RowsTable label={label} rows={asRows(problem.sample)} />
          </details>
        )}
      </div>
      {actions && <div className="row">{actions}</div>}
    </li>
  );
}
