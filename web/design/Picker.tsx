import { type ReactNode, useId } from "react";
import { groupBy } from "../../src/support/collections.js";
import { t } from "../language/language.js";
import { Empty } from "./states.js";
import "./picker.css";

export interface Option {
  value: string;
  label: string;
  note?: string | undefined;
  group?: string | undefined;
}

export function SearchField({ value, onChange }: { value: string; onChange(text: string): void }) {
  return (
    <input
      type="search"
      aria-label={t("Search", "搜索")}
      placeholder={t("Search", "搜索")}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

export function matching(options: readonly Option[], search: string): Option[] {
  const wanted = search.trim().toLowerCase();
  return options.filter((option) => Object.values(option).join(" ").toLowerCase().includes(wanted));
}

interface OptionsProps {
  options: readonly Option[];
  chosen: readonly string[];
  /** Whether a choice replaces the one before. */
  isSingle?: boolean | undefined;
  onChange(chosen: string[]): void;
}

export function Options({ options, chosen, isSingle, onChange }: OptionsProps): ReactNode {
  const id = useId();
  if (options.length === 0) {
    return <Empty>{t("Nothing matches", "没有匹配项")}</Empty>;
  }
  function item({ value, label, note }: Option) {
    const isChosen = chosen.includes(value);
    const text = (
      <>
        <span className="grow">{label}</span>
        {note && <span className="quiet small clipped">{note}</span>}
      </>
    );
    if (isSingle) {
      return (
        <button key={value} type="button" aria-pressed={isChosen} onClick={() => onChange([value])}>
          {text}
        </button>
      );
    }
    const toggled = isChosen ? chosen.filter((one) => one !== value) : [...chosen, value];
    return (
      <label key={value}>
        <input type="checkbox" name={id} checked={isChosen} onChange={() => onChange(toggled)} />
        {text}
      </label>
    );
  }
  return groupBy(options, ({ group }) => group).map((members) => (
    <fieldset key={members[0].group ?? ""} className="options">
      {members[0].group && <legend>{members[0].group}</legend>}
      {members.map(item)}
    </fieldset>
  ));
}
