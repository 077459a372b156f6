import { keepPreviousData } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { useState } from "react";
import { isNumeric } from "../../src/sql/types.js";
import type { Row, Rows } from "../api/client.js";
import { useApi } from "../api/hooks.js";
import { parametersOf, withoutComparison } from "../boards/asking.js";
import { Downloads } from "../boards/tiles/Downloads.js";
import { IconButton } from "../design/controls.js";
import { Panel } from "../design/Panel.js";
import { Loaded, Notice } from "../design/states.js";
import { Facts } from "../design/surfaces.js";
import { plainCell, Table, type TableColumn } from "../design/Table.js";
import { t } from "../language/language.js";
import { labelOf } from "../language/terms.js";
import { Parts } from "./Definition.js";
import type { NumberProps } from "./NumberPanel.js";

const PAGE = 50;
const NAME_LETTERS = 14;

export function DetailRows(props: NumberProps) {
  if (props.metric.parts.length === 0) {
    return <PagedRows key={JSON.stringify(props.question)} {...props} />;
  }
  return (
    <>
      <p>
        {t(
          "This is a formula. Choose the part whose rows you want.",
          "这是一个公式，请选择要查看明细的组成指标。",
        )}
      </p>
      <Parts {...props} />
    </>
  );
}

function originOf({ _origin: file, _line: line }: Row): string | undefined {
  return file ? t(`${file}, line ${line}`, `${file} 第 ${line} 行`) : undefined;
}

/** The end of a file's name tells most, and leaves a phone room for the row. */
function shortOrigin({ _origin: file, _line: line }: Row): string | undefined {
  const name = String(file).split("/").at(-1) ?? "";
  const short = name.length > NAME_LETTERS ? `…${name.slice(-NAME_LETTERS)}` : name;
  return file ? `${short}:${line}` : undefined;
}

function PagedRows({ metric, question }: NumberProps) {
  const [offset, setOffset] = useState(0);
  const [opened, setOpened] = useState<Row>();
  const parameters = parametersOf(withoutComparison(question));
  // Each reading is audited, so it is not repeated with each publish.
  const options = { staleTime: "static", gcTime: 0, placeholderData: keepPreviousData } as const;
  const query = useApi<Rows>("/metrics/rows", { ...parameters, limit: PAGE, offset }, options);
  const title = t(`${labelOf(metric)} rows`, `${labelOf(metric)}明细`);

  function columnsOf({ columns, rows }: Rows): TableColumn<Row>[] {
    const opener = (row: Row) => (
      <button type="button" className="value-link leads" onClick={() => setOpened(row)}>
        {shortOrigin(row) ?? t("Open", "查看")}
      </button>
    );
    const own = columns.filter(({ name }) => !name.startsWith("_"));
    return [
      {
        title: rows.some(originOf) ? t("File and line", "来源文件与行号") : t("Row", "行"),
        cell: opener,
      },
      ...own.map(({ name, kind }) => ({
        title: name,
        cell: (row: Row) => plainCell(row[name]),
        look: isNumeric(kind) ? ("number" as const) : undefined,
      })),
    ];
  }

  return (
    <Loaded query={query} height={240}>
      {(answer) => (
        <>
          <div className="row">
            <span className="grow quiet">
              {answer.rows.length > 0 &&
                t(
                  `Rows ${offset + 1} to ${offset + answer.rows.length}`,
                  `第 ${offset + 1} 至 ${offset + answer.rows.length} 行`,
                )}
            </span>
            <IconButton
              icon={ChevronLeft}
              label={t("Previous page", "上一页")}
              disabled={offset === 0}
              onClick={() => setOffset(offset - PAGE)}
            />
            <IconButton
              icon={ChevronRight}
              label={t("Next page", "下一页")}
              disabled={!answer.more}
              onClick={() => setOffset(offset + PAGE)}
            />
            <Downloads path="/metrics/rows" parameters={parameters} name={title} />
          </div>
          <div className="detail-rows">
            <Table label={title} columns={columnsOf(answer)} items={answer.rows} />
          </div>
          {opened && <OneRow row={opened} onClose={() => setOpened(undefined)} />}
        </>
      )}
    </Loaded>
  );
}

function OneRow({ row, onClose }: { row: Row; onClose(): void }) {
  const origin = originOf(row);
  const values = Object.entries(row).filter(([name]) => !name.startsWith("_"));
  return (
    <Panel title={t("One row", "行详情")} onClose={onClose}>
      <Notice>
        {origin
          ? t(`It came from ${origin}.`, `来自 ${origin}。`)
          : t(
              "Its key leads to no one file and line.",
              "该行无法按主键追溯到唯一的来源文件和行号。",
            )}
      </Notice>
      <Facts facts={values.map(([name, value]) => [name, plainCell(value)])} />
    </Panel>
  );
}
