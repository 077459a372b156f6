import { Plus, X } from "lucide-react";
import { useState } from "react";
import { Button } from "../design/controls.js";
import { Panel } from "../design/Panel.js";
import { matching, type Option, Options, SearchField } from "../design/Picker.js";
import { t } from "../language/language.js";

interface ChooserProps {
  label: string;
  options: readonly Option[];
  chosen: readonly string[];
  isSingle?: boolean;
  onChange(chosen: string[]): void;
}

export function ChoicePanel({ onClose, ...props }: ChooserProps & { onClose(): void }) {
  const [search, setSearch] = useState("");
  const [chosen, setChosen] = useState(props.chosen);
  function apply(values: readonly string[]): void {
    onClose();
    props.onChange([...values]);
  }
  const footer = !props.isSingle && (
    <Button look="primary" onClick={() => apply(chosen)}>
      {t("Apply", "确定")}
    </Button>
  );
  return (
    <Panel title={props.label} onClose={onClose} footer={footer}>
      <SearchField value={search} onChange={setSearch} />
      <Options
        options={matching(props.options, search)}
        chosen={chosen}
        isSingle={props.isSingle}
        onChange={props.isSingle ? apply : setChosen}
      />
    </Panel>
  );
}

/** What is chosen, each with a way to remove it, and a way to choose more. */
export function Chooser(props: ChooserProps) {
  const { label, options, chosen, onChange } = props;
  const [isOpen, setOpen] = useState(false);
  return (
    <fieldset className="chooser" aria-label={label}>
      <span className="quiet">{label}</span>
      <div className="row">
        {chosen.map((value) => {
          const name = options.find((option) => option.value === value)?.label ?? value;
          return (
            <Button
              key={value}
              look="chosen"
              aria-label={t(`Remove ${name}`, `移除${name}`)}
              onClick={() => onChange(chosen.filter((one) => one !== value))}
            >
              {name}
              <X aria-hidden />
            </Button>
          );
        })}
        <Button icon={Plus} disabled={options.length === 0} onClick={() => setOpen(true)}>
          {t("Choose", "选择")}
        </Button>
      </div>
      {isOpen && <ChoicePanel {...props} onClose={() => setOpen(false)} />}
    </fieldset>
  );
}
