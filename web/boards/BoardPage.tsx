import type { ShownBoard } from "../../src/app/boards.js";
import { periodOf } from "../../src/boards/period.js";
import { useSite } from "../api/site.js";
import { Page } from "../design/surfaces.js";
import { inLanguage } from "../language/language.js";
import { OpenNumber } from "../number/address.js";
import { Filters, useValueName } from "./Filters.js";
import { Freshness } from "./Freshness.js";
import { ComparisonPicker, PeriodPicker } from "./PeriodPicker.js";
import { daysLabel } from "./period-words.js";
import { SubjectPicker, SubjectSearch, WithSubject } from "./Subject.js";
import { limitsOf, metricsOf } from "./scope.js";
import { Tiles } from "./Tiles.js";
import { useView } from "./view.js";
import "./boards.css";

export function BoardPage({ board }: { board: ShownBoard }) {
  const site = useSite();
  const view = useView(board);
  const { subject, search, periods } = board;
  const metrics = metricsOf(site, board);
  const title = inLanguage(board.title) ?? board.name;
  const [value] = view.where[subject ?? ""] ?? [];
  const subjectName = useValueName({ name: subject ?? "", view, metrics }, value);
  const hasPeriod = periods.length > 0 && metrics.some(({ takesRange }) => takesRange);
  const days = hasPeriod && daysLabel(periodOf(view.period, view.clock), view.clock);
  const scope = [days, ...limitsOf(site, subject)].filter(Boolean).join(" · ");
  return (
    <Page
      title={value === undefined ? title : `${title} · ${subjectName}`}
      note={
        <>
          {scope && <span className="scope">{scope}</span>}
          <span className="description">{inLanguage(board.description)}</span>
        </>
      }
      actions={<Freshness metrics={metrics.map(({ name }) => name)} />}
    >
      <div className="toolbar">
        {hasPeriod && <PeriodPicker view={view} periods={periods} />}
        <div className="filters">
          {subject && search && <SubjectSearch board={board} value={value?.toString()} />}
          {subject && !search && <SubjectPicker name={subject} view={view} metrics={metrics} />}
          <Filters offered={board.filters} except={subject} view={view} metrics={metrics} />
          {hasPeriod && <ComparisonPicker view={view} />}
        </div>
      </div>
      <WithSubject board={board} view={view} metrics={metrics}>
        <Tiles board={board} view={view} />
      </WithSubject>
      <OpenNumber preferred={board.filters} />
    </Page>
  );
}
