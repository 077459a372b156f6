import type { BatchEntry } from "../../../src/app/console/sources.js";
import type { Decision } from "../../../src/server/routes/sources.js";
import { call } from "../../api/client.js";
import { useAction } from "../../api/hooks.js";
import { Confirm } from "../../design/Confirm.js";
import { Button } from "../../design/controls.js";
import { Facts } from "../../design/surfaces.js";
import { t } from "../../language/language.js";
import { useIsAdmin } from "../queries.js";
import { countOfRows } from "../wording.js";

export interface Proposal {
  batch: BatchEntry;
  verb: "accept" | "undo";
}

export type Propose = (proposal: Proposal) => void;

const CONSEQUENCES = {
  accept: t(
    "Its sound rows are published at once. Rejected rows stay out until their cause is mended.",
    "其中的合格行将立即发布；拒收行在原因修正前不会入表。",
  ),
  undo: t(
    "Its rows leave every table at once, as if it had never come. It can be restored.",
    "该批次的行将立即从所有表中移除，之后仍可恢复。",
  ),
};

function labelOf({ batch, verb }: Proposal): string {
  if (verb === "undo") {
    return t("Undo", "撤回");
  }
  return batch.standing === "withdrawn" ? t("Restore", "恢复") : t("Accept", "放行");
}

function titleOf(proposal: Proposal): string {
  return `${labelOf(proposal)}${t(" batch", "批次")} ${proposal.batch.id}`;
}

interface DecisionsProps {
  batch: BatchEntry;
  look?: "plain";
  onPropose: Propose;
}

/** A button for each thing that can be said of the batch. */
export function Decisions({ batch, look, onPropose }: DecisionsProps) {
  const isAdmin = useIsAdmin();
  const isWithdrawn = batch.standing === "withdrawn";
  const proposals: Proposal[] = [
    ...(isWithdrawn || batch.hold?.canAccept ? [{ batch, verb: "accept" as const }] : []),
    ...(isWithdrawn ? [] : [{ batch, verb: "undo" as const }]),
  ];
  return (isAdmin ? proposals : []).map((proposal) => (
    <Button
      key={proposal.verb}
      look={look}
      aria-label={titleOf(proposal)}
      onClick={() => onPropose(proposal)}
    >
      {labelOf(proposal)}
    </Button>
  ));
}

interface DecideProps {
  proposal: Proposal;
  onDone(decision: Decision): void;
  onClose(): void;
}

export function Decide({ proposal, onDone, onClose }: DecideProps) {
  const { batch, verb } = proposal;
  const decide = useAction(() =>
    call<Decision>(`/batches/${batch.id}/${verb}`, { method: "POST" }),
  );
  return (
    <Confirm
      title={titleOf(proposal)}
      verb={labelOf(proposal)}
      isDangerous={verb === "undo"}
      action={decide}
      onConfirm={() => decide.mutate(undefined, { onSuccess: onDone })}
      onClose={onClose}
    >
      <Facts
        facts={[
          [t("File", "文件"), batch.file],
          [t("Size", "大小"), countOfRows(batch.counts.received)],
        ]}
      />
      <p>{CONSEQUENCES[verb]}</p>
    </Confirm>
  );
}
