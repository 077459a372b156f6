import { Check, Copy, type LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { t } from "../language/language.js";
import "./controls.css";

interface ButtonProps extends ComponentProps<"button"> {
  look?: "primary" | "chosen" | "danger" | "plain" | undefined;
  icon?: LucideIcon;
}

export function Button({ look, icon: Icon, children, className = "", ...rest }: ButtonProps) {
  return (
    <button type="button" className={`button ${look ?? ""} ${className}`} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }) {
  return <Button look="plain" className="icon" aria-label={label} title={label} {...rest} />;
}

export interface Choice<Value> {
  value: Value;
  label: ReactNode;
}

export interface ChoiceProps<Value> {
  /** For a screen reader. */
  label: string;
  choices: readonly Choice<Value>[];
  value: Value | undefined;
  onChange(value: Value): void;
}

/** One of a few. */
export function Segments<Value extends string>(props: ChoiceProps<Value>) {
  return (
    <fieldset className="segments" aria-label={props.label}>
      {props.choices.map(({ value, label }) => (
        <button
          key={value}
          type="button"
          aria-pressed={value === props.value}
          onClick={() => props.onChange(value)}
        >
          {label}
        </button>
      ))}
    </fieldset>
  );
}

/** One of many. */
export function Select<Value extends string>(props: ChoiceProps<Value>) {
  return (
    <select
      aria-label={props.label}
      value={props.value}
      onChange={(event) => props.onChange(event.target.value as Value)}
    >
      {props.choices.map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

/** The parts of one page or panel. */
export function Tabs<Value extends string>(props: ChoiceProps<Value>) {
  return (
    <nav className="tabs" aria-label={props.label}>
      {props.choices.map(({ value, label }) => (
        <button
          key={value}
          type="button"
          aria-current={value === props.value || undefined}
          onClick={() => props.onChange(value)}
        >
          {label}
        </button>
      ))}
    </nav>
  );
}

export function Field({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is among the children.
    <label className="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

/** Browsers lend the clipboard only over HTTPS or on localhost. Elsewhere there is no button. */
export function CopyButton({ text }: { text: string }) {
  const [copied, setCopied] = useState<string>();
  if (!isSecureContext) {
    return null;
  }
  const copy = () => navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <Button icon={copied === text ? Check : Copy} onClick={copy}>
      {copied === text ? t("Copied", "已复制") : t("Copy", "复制")}
    </Button>
  );
}
