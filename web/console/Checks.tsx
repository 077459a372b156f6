import { Link } from "wouter";
import type { CheckEntry } from "../../src/server/routes/warehouse.js";
import { Records } from "../design/Records.js";
import { Loaded } from "../design/states.js";
import { Card, Page } from "../design/surfaces.js";
import type { TableColumn } from "../design/Table.js";
import { t } from "../language/language.js";
import { tableAddress } from "./addresses.js";
import { Finding } from "./Finding.js";
import { ForecastChart } from "./Forecast.js";
import { useChecks } from "./queries.js";
import { Search, useMatcher } from "./Search.js";
import { State } from "./State.js";
import { worded } from "./wording.js";

export const SEVERITIES = { block: t("Blocks the table", "阻止发布"), warn: t("Warns", "仅警告") };

const WHEN_RED = {
  block: t("Blocks when red", "红灯时阻止发布"),
  warn: t("Warns when red", "红灯时警告"),
};

export function stateOfCheck({ passed, severity, forecast, light }: CheckEntry): string {
  if (forecast) {
    return light;
  }
  if (passed) {
    return "passed";
  }
  return severity === "block" ? "failing" : "warning";
}

function TableLink({ table }: CheckEntry) {
  return <Link href={tableAddress(table, { tab: "checks" })}>{table}</Link>;
}

const COLUMNS: TableColumn<CheckEntry>[] = [
  { title: t("Table", "数据表"), cell: (check) => <TableLink {...check} /> },
  { title: t("Check", "检查项"), cell: ({ name }) => name },
  { title: t("If it fails", "未通过时"), cell: ({ severity }) => SEVERITIES[severity] },
  { title: t("Result", "结果"), cell: (check) => <State state={stateOfCheck(check)} /> },
];

function ForecastCard({ check }: { check: CheckEntry }) {
  const { name, severity, light, finding, forecast } = check;
  const title = (
    <>
      <TableLink {...check} /> · {name}
    </>
  );
  const standing = (
    <div className="row">
      <span className="quiet">{WHEN_RED[severity]}</span>
      <State state={light} />
    </div>
  );
  return (
    <Card title={title} actions={standing}>
      {forecast && <ForecastChart forecast={forecast} />}
      {finding && <p className="quiet">{worded(finding.remedy)}</p>}
    </Card>
  );
}

function Results({ all }: { all: readonly CheckEntry[] }) {
  const learned = all.filter(({ forecast }) => forecast);
  const checks = all.filter(({ forecast }) => !forecast);
  const failed = checks
    .filter(({ passed }) => !passed)
    .sort((one, other) => one.severity.localeCompare(other.severity));
  const passed = checks
    .filter((check) => check.passed)
    .sort((one, other) => one.table.localeCompare(other.table));
  return (
    <>
      {failed.length > 0 && (
        <Card title={`${t("Not passed", "未通过")} · ${failed.length}`}>
          <ul className="findings">
            {failed.map((check) => (
              <Finding
                key={`${check.table} ${check.name}`}
                state={stateOfCheck(check)}
                title={<TableLink {...check} />}
                problem={check.finding}
              />
            ))}
          </ul>
        </Card>
      )}
      {learned.map((check) => (
        <ForecastCard key={`${check.table} ${check.name}`} check={check} />
      ))}
      {(passed.length > 0 || learned.length === 0) && (
        <Card title={`${t("Passed", "已通过")} · ${passed.length}`}>
          <Records
            label={t("Passed checks", "已通过的检查")}
            columns={COLUMNS}
            items={passed}
            empty={t("No such checks have passed.", "没有符合条件且已通过的检查。")}
          />
        </Card>
      )}
    </>
  );
}

export function Checks() {
  const query = useChecks();
  const matches = useMatcher();
  return (
    <Page
      title={t("Checks", "质量检查")}
      note={t("The last result of each.", "每项检查的最新结果。")}
      actions={<Search label={t("Find a check or table", "搜索检查项或表")} />}
    >
      <Loaded query={query} height={400}>
        {({ checks }) => <Results all={checks.filter((one) => matches(one.table, one.name))} />}
      </Loaded>
    </Page>
  );
}
