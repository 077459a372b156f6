// An erasure cannot be undone, so its rows are counted and shown first.
import type { SourceEntry } from "../../../src/app/console/sources.js";
import type { Unreached } from "../../../src/app/life-cycle/copies.js";
import type { EraseOptions, ErasureReport } from "../../../src/app/life-cycle/erase.js";
import { sum } from "../../../src/support/collections.js";
import { call } from "../../api/client.js";
import { useAction } from "../../api/hooks.js";
import { Confirm, textIn } from "../../design/Confirm.js";
import { Field } from "../../design/controls.js";
import { Panel } from "../../design/Panel.js";
import { Notice, Problems } from "../../design/states.js";
import { Facts } from "../../design/surfaces.js";
import { t } from "../../language/language.js";
import { countOfRows, wordedProblem } from "../wording.js";

const TITLE = t("Erase a person", "清除个人数据");

const UNREACHED: Record<Unreached["kind"], string> = {
  deliveries: t("What the rows came from", "原始文件或上游系统"),
  frozen: t("Frozen days of models", "模型中已冻结的日期"),
  files: t("Files written earlier", "此前写出的文件"),
  backups: t("Backups, and copies that others took", "备份及他人取走的副本"),
  server: t("Messages of past runs and alerts", "历史运行和告警的消息"),
};

function countIn({ rows, archived }: ErasureReport): number {
  return rows + sum(archived.map((file) => file.rows));
}

function describeUnreached({ kind, names }: Unreached): string {
  return names.length === 0
    ? UNREACHED[kind]
    : `${UNREACHED[kind]}${t(": ", "：")}${names.join(", ")}`;
}

function Reach({ report }: { report: ErasureReport }) {
  const { rows, archived, below, unreached } = report;
  const inArchives = sum(archived.map((file) => file.rows));
  const places = unreached.map((one) => <p key={one.kind}>{describeUnreached(one)}</p>);
  return (
    <Facts
      facts={[
        [t("Received", "已接收"), countOfRows(rows)],
        [t("Archived", "已归档"), inArchives > 0 && countOfRows(inArchives)],
        [t("Tables below", "下游表"), below.join(", ")],
        [
          t("Out of reach", "无法清除"),
          <div key="places" className="stack">
            {places}
          </div>,
        ],
      ]}
    />
  );
}

function Outcome({ report }: { report: ErasureReport }) {
  return (
    <>
      {report.ok ? (
        <Notice tone="good">{t("The rows have been erased.", "已清除。")}</Notice>
      ) : (
        <Notice tone="bad">
          {t(
            "What has failed may still have the rows. Mend it, and erase again.",
            "失败的表或导出可能仍含这些行，请修复后再次清除。",
          )}
        </Notice>
      )}
      <Problems problems={[...report.failures, ...report.warnings].map(wordedProblem)} />
      <Reach report={report} />
    </>
  );
}

export function Erase({ source, onClose }: { source: SourceEntry; onClose(): void }) {
  const send = (body: EraseOptions) =>
    call<ErasureReport>(`/sources/${source.name}/erase`, { method: "POST", body });
  const count = useAction((where: EraseOptions["where"]) => send({ where, dryRun: true }));
  const erase = useAction((where: EraseOptions["where"]) => send({ where }));

  if (erase.data) {
    return (
      <Panel title={TITLE} onClose={onClose}>
        <Outcome report={erase.data} />
      </Panel>
    );
  }
  if (count.data && countIn(count.data) > 0) {
    const where = count.variables;
    const typed = Object.entries(where).map(([column, value]) => `${column} = ${value}`);
    return (
      <Confirm
        key="erase"
        title={`${t("Erase where", "清除")} ${typed}`}
        verb={t("Erase for good", "永久清除")}
        isDangerous
        action={erase}
        onConfirm={() => erase.mutate(where)}
        onClose={count.reset}
      >
        <Reach report={count.data} />
        <p>
          {t(
            "They leave every table, reject and export, and are kept out if they come again. This cannot be undone.",
            "这些行将从所有表、拒收记录和导出中移除，再次送达也不会入表。此操作无法撤销。",
          )}
        </p>
      </Confirm>
    );
  }
  const columns = source.columns.filter(({ personal }) => personal === null || personal === "hash");
  return (
    <Confirm
      key="count"
      title={TITLE}
      verb={t("Find the rows", "查找")}
      action={count}
      onConfirm={(fields) => count.mutate({ [textIn(fields, "column")]: textIn(fields, "value") })}
      onClose={onClose}
    >
      <Field label={t("Column", "字段")}>
        <select name="column">
          {columns.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </Field>
      <Field label={t("Value", "值")}>
        <input name="value" autoComplete="off" required />
      </Field>
      {count.data && <Notice>{t("No row has this value.", "没有包含该值的行。")}</Notice>}
    </Confirm>
  );
}
