import { keepPreviousData } from "@tanstack/react-query";
import { SearchIcon } from "lucide-react";
import type { Part } from "../../../src/catalog/search/entries.js";
import type { Found, SearchResult } from "../../../src/catalog/search/search.js";
import { useAddress } from "../../api/address.js";
import { useApi } from "../../api/hooks.js";
import { Select } from "../../design/controls.js";
import { Records } from "../../design/Records.js";
import { Empty, Loaded } from "../../design/states.js";
import { Badge, Card, Page } from "../../design/surfaces.js";
import type { TableColumn } from "../../design/Table.js";
import { t } from "../../language/language.js";
import { formatNumber } from "../../language/numbers.js";
import { chosenAmong } from "../addresses.js";
import { Search } from "../Search.js";
import { ASSET_KINDS, AssetLink, addressOf } from "./assets.js";

const LIMIT = 100;

const KINDS = [
  { value: "", label: t("Any kind", "全部类型") },
  ...Object.entries(ASSET_KINDS).map(([value, label]) => ({ value, label })),
] as const;

const PARTS: Record<Part, string> = {
  name: t("Name", "名称"),
  context: t("Name", "名称"),
  label: t("Label", "显示名"),
  alias: t("Other name", "别名"),
  description: t("Description", "说明"),
  domain: t("Domain or owner", "主题域或负责人"),
  content: t("Content", "内容"),
  sql: "SQL",
};

function Match({ match: { in: part, text, line } }: Found) {
  return (
    <>
      <span className="quiet">
        {PARTS[part]}
        {line !== undefined && t(`, line ${line}`, ` 第 ${line} 行`)}
        {t(": ", "：")}
      </span>
      <span className={part === "sql" ? "mono" : undefined}>{text}</span>
    </>
  );
}

const COLUMNS: TableColumn<Found>[] = [
  { title: t("Name", "名称"), cell: (one) => <AssetLink asset={one} href={addressOf(one)} /> },
  { title: t("Kind", "类型"), cell: ({ kind }) => <Badge>{ASSET_KINDS[kind]}</Badge> },
  { title: t("Found in", "匹配位置"), look: "wraps", cell: (one) => <Match {...one} /> },
];

function Results({ words, kind }: { words: string; kind: string }) {
  const query = useApi<SearchResult>(
    "/search",
    { words, kind: kind || undefined, limit: LIMIT },
    { placeholderData: keepPreviousData },
  );
  return (
    <Loaded query={query} height={300}>
      {({ total, found }) => (
        <>
          <Records
            label={t("Results", "搜索结果")}
            columns={COLUMNS}
            items={found}
            empty={t("Nothing has all of these words.", "没有同时包含这些词的内容。")}
          />
          {total > found.length && (
            <p className="quiet small">
              {t(
                `The best ${LIMIT} of ${formatNumber(total)}. Add a word, or choose a kind.`,
                `共 ${formatNumber(total)} 项，仅显示最相关的 ${LIMIT} 项。可增加关键词或选择类型。`,
              )}
            </p>
          )}
        </>
      )}
    </Loaded>
  );
}

export function SearchPage() {
  const address = useAddress();
  const words = address.get("search")?.trim();
  const kind = chosenAmong(KINDS, address.get("kind"));
  const actions = (
    <>
      <Search label={t("Words to find", "输入关键词")} />
      <Select
        label={t("Kind", "类型")}
        choices={KINDS}
        value={kind}
        onChange={(value) => address.set({ kind: value || undefined })}
      />
    </>
  );
  return (
    <Page title={t("Search", "搜索")} actions={actions}>
      <Card>
        {words ? (
          <Results words={words} kind={kind} />
        ) : (
          <Empty icon={SearchIcon}>
            {t(
              "Find tables, columns, SQL, metrics and boards, in English or Chinese.",
              "用中文或英文搜索表、字段、SQL、指标和看板。",
            )}
          </Empty>
        )}
      </Card>
    </Page>
  );
}
