import type { ReactNode } from "react";
import { call, type Sending } from "../../api/client.js";
import { useAction } from "../../api/hooks.js";
import { Confirm } from "../../design/Confirm.js";

interface ChangeProps<Outcome> {
  title: string;
  verb: string;
  method: NonNullable<Sending["method"]>;
  path: string;
  bodyOf?(fields: FormData): object;
  onDone?(outcome: Outcome): void;
  onClose(): void;
  children: ReactNode;
}

/** A form that makes one call, and closes if that succeeds. */
export function Change<Outcome>({ method, path, bodyOf, onDone, ...rest }: ChangeProps<Outcome>) {
  const action = useAction((fields: FormData) =>
    call<Outcome>(path, { method, body: bodyOf?.(fields) }),
  );
  function finish(outcome: Outcome): void {
    rest.onClose();
    onDone?.(outcome);
  }
  return (
    <Confirm
      {...rest}
      isDangerous={method === "DELETE"}
      action={action}
      onConfirm={(fields) => action.mutate(fields, { onSuccess: finish })}
    />
  );
}
