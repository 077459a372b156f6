import type { ShownBoard } from "../../src/app/boards.js";
import type { MetricEntry } from "../../src/app/catalog.js";
import { periodOf } from "../../src/boards/period.js";
import { unique } from "../../src/support/collections.js";
import { type Site, useSite } from "../api/site.js";
import { Page } from "../design/surfaces.js";
import { inLanguage, t } from "../language/language.js";
import { nameOf, valueName } from "../language/terms.js";
import { OpenNumber } from "../number/address.js";
import { Filters, useValueName } from "./Filters.js";
import { Freshness } from "./Freshness.js";
import { ComparisonPicker, PeriodPicker } from "./PeriodPicker.js";
import { daysLabel } from "./period-words.js";
import { SubjectPicker, SubjectSearch, WithSubject } from "./Subject.js";
import { Tiles } from "./Tiles.js";
import { useView } from "./view.js";
import "./boards.css";

export function metricsOf(site: Site, { tiles }: Pick<ShownBoard, "tiles">): MetricEntry[] {
  const names = unique(tiles.flatMap((tile) => tile.metrics));
  return names.flatMap((name) => site.metrics.get(name) ?? []);
}

/** So that a reader with a row policy does not take their part for the whole company. */
export function limitsOf(site: Site, subject: string | undefined): string[] {
  const unsaid = unique(site.limitedBy).filter((name) => name !== subject);
  return unsaid.map((name) => {
    const values = site.me.where[name]?.map((value) => valueName(site, name, value));
    const own = values?.join(t(", ", "、"));
    return own === undefined
      ? t(`${nameOf(site, name)}: only yours`, `仅本人的${nameOf(site, name)}`)
      : t(`Only ${own}`, `仅${own}`);
  });
}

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
