import { keepPreviousData } from "@tanstack/react-query";
import { ChevronDown, X } from "lucide-react";
import { useDeferredValue, useState } from "react";
import type { MetricEntry } from "../../src/app/catalog.js";
import { questionOf } from "../../src/boards/question.js";
import type { FilterValue } from "../../src/metrics/typed.js";
import { unique } from "../../src/support/collections.js";
import type { Rows } from "../api/client.js";
import { useApi } from "../api/hooks.js";
import { useSite } from "../api/site.js";
import { Button } from "../design/controls.js";
import { Panel } from "../design/Panel.js";
import { matching, Options, SearchField } from "../design/Picker.js";
import { Loaded } from "../design/states.js";
import { t } from "../language/language.js";
import { nameOf, valueName } from "../language/terms.js";
import { namingDimension, rangeParameters, shownValue } from "./asking.js";
import type { ChosenView } from "./view.js";

const VALUES_OFFERED = 200;

export interface FilterProps {
  name: string;
  view: ChosenView;
  /** Those of the page. */
  metrics: readonly MetricEntry[];
}

interface ValuesWanted {
  search?: string;
  limit?: number;
  /** The name of this one value. */
  only?: FilterValue;
  enabled?: boolean;
}

/** The values that the page's first fitting metric has, at any time, under the other filters. */
export function useValues({ name, view, metrics }: FilterProps, wanted: ValuesWanted = {}) {
  const { search, only, limit = VALUES_OFFERED, enabled = true } = wanted;
  const fitting = metrics.filter(({ dimensions }) => dimensions.includes(name)).slice(0, 1);
  const { [name]: _, ...others } = view.where;
  const where = only === undefined ? others : { [name]: [only] };
  const question = questionOf({ where: {}, period: "all" }, fitting, { ...view, where });
  const parameters = {
    ...rangeParameters(question),
    ...{ metrics: question.metrics, dimension: name, search: search || undefined, limit },
    label: namingDimension(fitting, name),
  };
  return useApi<Rows>("/metrics/values", parameters, {
    enabled: enabled && fitting.length > 0,
    placeholderData: only === undefined ? keepPreviousData : undefined,
    staleTime: only === undefined ? 0 : "static",
  });
}

/** A store's name for its id. */
export function useValueName(props: FilterProps, value: FilterValue | undefined): string {
  const site = useSite();
  const hasName = props.metrics.some((metric) => namingDimension([metric], props.name));
  const enabled = hasName && value !== undefined;
  const [row] = useValues(props, { only: value ?? null, limit: 1, enabled }).data?.rows ?? [];
  return row ? shownValue(site, row, props.name) : valueName(site, props.name, value);
}

/** Keeps no value apart from an empty text. */
function optionOf(value: FilterValue | undefined): string {
  return JSON.stringify(value === null || value === undefined ? null : String(value));
}

export function ValuePanel(props: FilterProps & { isSingle?: boolean; onClose(): void }) {
  const { name, view, isSingle, onClose } = props;
  const site = useSite();
  const [search, setSearch] = useState("");
  // A short list is searched here, where the words for its codes are known.
  const first = useValues(props);
  const deferred = useDeferredValue(search);
  const query = useValues(props, { search: first.data?.more ? deferred : "" });
  const [chosen, setChosen] = useState((view.where[name] ?? []).map(optionOf));
  function apply(values: readonly string[]): void {
    view.filter(
      name,
      values.map((value) => JSON.parse(value)),
    );
    onClose();
  }
  function optionsOf({ rows }: Rows) {
    const offered = rows.map((row) => {
      const [value, label] = [optionOf(row[name]), shownValue(site, row, name)];
      return { value, label, note: row[`${name}_name`] ? String(row[name]) : undefined };
    });
    const unlisted = chosen.filter((value) => !offered.some((option) => option.value === value));
    const kept = unlisted.map((value) => ({
      value,
      label: valueName(site, name, JSON.parse(value)),
    }));
    // A renamed value is offered once.
    const all = new Map([...kept, ...offered].map((option) => [option.value, option]));
    return matching([...all.values()], search);
  }
  const footer = (
    <>
      <Button onClick={() => apply([])}>{t("Clear", "清除")}</Button>
      <Button look="primary" onClick={() => apply(chosen)}>
        {t("Apply", "确定")}
      </Button>
    </>
  );
  return (
    <Panel title={nameOf(site, name)} onClose={onClose} footer={!isSingle && footer}>
      <SearchField value={search} onChange={setSearch} />
      <Loaded query={query}>
        {(answer) => (
          <>
            <Options
              options={optionsOf(answer)}
              chosen={chosen}
              isSingle={isSingle}
              onChange={isSingle ? apply : setChosen}
            />
            {answer.more && (
              <p className="quiet small">
                {t("There are more. Search to find them.", "还有更多，请搜索。")}
              </p>
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Filter(props: FilterProps) {
  const { name, view, metrics } = props;
  const site = useSite();
  const [isOpen, setOpen] = useState(false);
  const [first, ...others] = view.where[name] ?? [];
  const firstName = useValueName(props, first);
  const label = nameOf(site, name);
  const isSet = first !== undefined;
  const more = others.length > 0 ? ` +${others.length}` : "";
  return (
    <div className={`filter ${isSet ? "set" : ""}`}>
      <Button
        look={isSet ? "chosen" : undefined}
        disabled={!metrics.some(({ dimensions }) => dimensions.includes(name))}
        onClick={() => setOpen(true)}
      >
        <span className="clipped">
          {isSet ? `${label}${t(": ", "：")}${firstName}${more}` : label}
        </span>
        {!isSet && <ChevronDown aria-hidden />}
      </Button>
      {isSet && (
        <Button
          look="chosen"
          icon={X}
          aria-label={t(`Clear ${label}`, `清除${label}`)}
          onClick={() => view.filter(name, [])}
        />
      )}
      {isOpen && <ValuePanel {...props} onClose={() => setOpen(false)} />}
    </div>
  );
}

interface FiltersProps extends Omit<FilterProps, "name"> {
  offered: readonly string[];
  /** It has a control of its own. */
  except?: string | undefined;
}

/** Those that are set come first, since on a phone the rest may be out of sight. */
export function Filters({ offered, except, ...props }: FiltersProps) {
  const names = unique([...Object.keys(props.view.where), ...offered]);
  return names.map((name) => name !== except && <Filter key={name} name={name} {...props} />);
}
