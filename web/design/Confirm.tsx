import type { FormEvent, ReactNode } from "react";
import { t } from "../language/language.js";
import { Button } from "./controls.js";
import { Panel } from "./Panel.js";
import { Failure } from "./states.js";

interface ConfirmProps {
  title: string;
  /** On the button that does it. */
  verb: string;
  isDangerous?: boolean;
  action: { isPending: boolean; error: Error | null };
  /** Gets the values of the fields among the children. */
  onConfirm(fields: FormData): void;
  onClose(): void;
  children: ReactNode;
}

/** Asks before something is changed, and stays open to tell why it could not be. */
export function Confirm(props: ConfirmProps) {
  const { title, verb, isDangerous, action, onConfirm, onClose, children } = props;
  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    onConfirm(new FormData(event.currentTarget));
  }
  return (
    <Panel title={title} onClose={onClose}>
      <form className="stack" onSubmit={submit}>
        {children}
        <Failure error={action.error} />
        <div className="row">
          <span className="grow" />
          <Button onClick={onClose}>{t("Back", "返回")}</Button>
          <Button
            type="submit"
            look={isDangerous ? "danger" : "primary"}
            disabled={action.isPending}
          >
            {action.isPending ? t("Working…", "处理中…") : verb}
          </Button>
        </div>
      </form>
    </Panel>
  );
}

export function textIn(fields: FormData, name: string): string {
  return String(fields.get(name) ?? "");
}
