import { useState } from "react";
import type { TableEntry } from "../../../src/server/routes/warehouse.js";
import { Button } from "../../design/controls.js";
import { Empty, Loaded } from "../../design/states.js";
import { Card } from "../../design/surfaces.js";
import { t } from "../../language/language.js";
import { useTables } from "../queries.js";
import { Search, useMatcher } from "../Search.js";

interface CatalogProps {
  onTable(name: string): void;
  onColumn(name: string): void;
}

function Entry({ table, onTable, onColumn }: CatalogProps & { table: TableEntry }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="clipped" title={table.description}>
        {table.name}
      </summary>
      {isOpen && (
        <div>
          <Button onClick={() => onTable(table.name)}>{t("Use this table", "使用此表")}</Button>
          {table.columns.map(({ name, kind }) => (
            <button key={name} type="button" className="column" onClick={() => onColumn(name)}>
              <span className="clipped">{name}</span>
              <span className="quiet">{kind}</span>
            </button>
          ))}
        </div>
      )}
    </details>
  );
}

/** The tables and their columns, to be put into the editor. */
export function Catalog(props: CatalogProps) {
  const query = useTables();
  const matches = useMatcher();
  function list({ tables }: { tables: TableEntry[] }) {
    const found = tables
      .filter(({ name, columns }) => matches(name, ...columns.map((column) => column.name)))
      .sort((one, other) => one.name.localeCompare(other.name));
    if (found.length === 0) {
      return <Empty>{t("No table matches.", "没有符合条件的表。")}</Empty>;
    }
    return (
      <div className="sql-catalog">
        {found.map((table) => (
          <Entry key={table.name} table={table} {...props} />
        ))}
      </div>
    );
  }
  return (
    <Card aria-label={t("Tables", "数据表")}>
      <Search label={t("Find a table or column", "搜索表或字段")} />
      <Loaded query={query}>{list}</Loaded>
    </Card>
  );
}
