import { CalendarDays } from "lucide-react";
import { useState } from "react";
import { periodOf } from "../../src/boards/period.js";
import { isPeriodName } from "../../src/support/period-names.js";
import { dayOf } from "../../src/support/time.js";
import { Button, Field, IconButton, Segments, Select } from "../design/controls.js";
import { Panel } from "../design/Panel.js";
import { t } from "../language/language.js";
import { COMPARISONS, periodLabel } from "./period-words.js";
import type { ChosenView } from "./view.js";

const FURTHER = [
  "today",
  "yesterday",
  "7d",
  "30d",
  "1w",
  "1m",
  "1q",
  "1y",
  "12m",
  "52w",
  "5y",
  "all",
];

export function PeriodPicker({ view, periods }: { view: ChosenView; periods: readonly string[] }) {
  const [isOpen, setOpen] = useState(false);
  function choose(period: string): void {
    view.address.set({ period });
    setOpen(false);
  }
  const choices = periods.map((value) => ({ value, label: periodLabel(value) }));
  return (
    <div className="period-picker">
      <Segments
        label={t("Period", "时间范围")}
        choices={choices}
        value={view.period}
        onChange={choose}
      />
      <IconButton
        icon={CalendarDays}
        look={periods.includes(view.period) ? undefined : "chosen"}
        label={t("Other days", "其他日期")}
        onClick={() => setOpen(true)}
      />
      {isOpen && (
        <Panel title={t("Period", "时间范围")} onClose={() => setOpen(false)}>
          <div className="choice-grid">
            {FURTHER.map((name) => (
              <Button
                key={name}
                look={name === view.period ? "chosen" : undefined}
                onClick={() => choose(name)}
              >
                {periodLabel(name)}
              </Button>
            ))}
          </div>
          <DaysForm view={view} onChoose={choose} />
        </Panel>
      )}
    </div>
  );
}

function DaysForm({ view, onChoose }: { view: ChosenView; onChoose(period: string): void }) {
  const today = dayOf(view.clock);
  const current = periodOf(view.period, view.clock);
  const [from, setFrom] = useState(current.from ?? today);
  const [to, setTo] = useState(current.to ?? today);
  const name = [from, to].toSorted().join("..");
  return (
    <form
      className="days-form"
      onSubmit={(event) => {
        event.preventDefault();
        onChoose(name);
      }}
    >
      <Field label={t("First day", "开始日期")}>
        <input type="date" value={from} onChange={(event) => setFrom(event.target.value)} />
      </Field>
      <Field label={t("Last day", "结束日期")}>
        <input type="date" value={to} onChange={(event) => setTo(event.target.value)} />
      </Field>
      <Button type="submit" look="primary" disabled={!isPeriodName(name)}>
        {t("Show these days", "查看这些日期")}
      </Button>
    </form>
  );
}

export function ComparisonPicker({ view }: { view: ChosenView }) {
  return (
    <Select
      label={t("Comparison", "对比")}
      choices={[
        { value: "prev", label: COMPARISONS.prev },
        { value: "yoy", label: COMPARISONS.yoy },
        { value: "none", label: t("No comparison", "不对比") },
      ]}
      value={view.compare ?? "none"}
      onChange={(compare) => view.address.set({ compare })}
    />
  );
}
