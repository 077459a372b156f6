import { useMutation } from "@tanstack/react-query";
import { Play, Square, SquareTerminal } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useAddress } from "../../api/address.js";
import { call, type Rows } from "../../api/client.js";
import { Button } from "../../design/controls.js";
import { Empty, Failure, Loading } from "../../design/states.js";
import { Card, Page } from "../../design/surfaces.js";
import { t } from "../../language/language.js";
import { useTables } from "../queries.js";
import { Catalog } from "./Catalog.js";
import { createEditor, type Editor } from "./editor.js";
import { type Answer, Result } from "./Result.js";
import "./sql.css";

const MOST_ROWS = 500;
/** Servers and proxies refuse an address of more than about 8 kB. */
const LONGEST_IN_ADDRESS = 7000;
/** Browsers limit how often the address may change. */
const PAUSE_MILLISECONDS = 400;

async function ask({ sql, signal }: { sql: string; signal: AbortSignal }): Promise<Answer> {
  const start = performance.now();
  const body = { sql, limit: MOST_ROWS };
  const rows = await call<Rows>("/sql", { method: "POST", body, signal });
  return { sql, rows, seconds: (performance.now() - start) / 1000 };
}

/** A query in the address is shown but not run, since it may be another's and may be costly. */
export default function Sql() {
  const address = useAddress();
  const tables = useTables().data?.tables;
  const host = useRef<HTMLDivElement>(null);
  const asking = useRef<AbortController>(undefined);
  const [editor, setEditor] = useState<Editor>();
  const [text, setText] = useState(address.get("sql") ?? "");
  const query = useMutation({ mutationFn: ask });

  function stop(): void {
    asking.current?.abort();
    query.reset();
  }
  function run(): void {
    if (editor && text.trim() !== "") {
      asking.current?.abort();
      asking.current = new AbortController();
      remember();
      query.mutate({ sql: editor.statement(), signal: asking.current.signal });
    }
  }
  function remember(): void {
    const fits = text !== "" && encodeURIComponent(text).length <= LONGEST_IN_ADDRESS;
    address.set({ sql: fits ? text : undefined }, { replace: true });
  }
  const onRun = useEffectEvent(run);
  const onPause = useEffectEvent(remember);
  const open = useEffectEvent((element: HTMLElement) =>
    createEditor(element, text, { onChange: setText, onRun: () => onRun() }),
  );

  useEffect(() => {
    const created = host.current ? open(host.current) : undefined;
    setEditor(created);
    return () => {
      created?.destroy();
      asking.current?.abort();
    };
  }, []);
  useEffect(() => editor?.knowTables(tables ?? []), [editor, tables]);
  useEffect(() => {
    const timer = setTimeout(() => onPause(), PAUSE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [text]);

  const insertTable = (name: string) =>
    editor?.insert(text.trim() === "" ? `select *\nfrom ${name}\nlimit 100` : name);
  return (
    <Page
      title="SQL"
      note={t("One SELECT over the published tables.", "对已发布的表执行一条 SELECT。")}
    >
      <div className="sql-desk">
        <div className="stack">
          <Card>
            <div ref={host} className="sql-editor" />
            <div className="row">
              <Button look="primary" icon={Play} disabled={text.trim() === ""} onClick={run}>
                {t("Run", "执行")}
              </Button>
              {query.isPending && (
                <Button icon={Square} onClick={stop}>
                  {t("Stop", "停止")}
                </Button>
              )}
              <span className="quiet small">
                {t(
                  "Ctrl or ⌘ + Enter runs it, or what is selected.",
                  "Ctrl 或 ⌘ + Enter 执行全部或选中部分。",
                )}
              </span>
            </div>
          </Card>
          <Failure error={query.error} />
          {query.isPending && <Loading height={200} />}
          {query.data && <Result {...query.data} />}
          {query.isIdle && (
            <Card>
              <Empty icon={SquareTerminal}>
                {t("Rows will show here.", "查询结果将显示在这里。")}
              </Empty>
            </Card>
          )}
        </div>
        <Catalog onTable={insertTable} onColumn={(name) => editor?.insert(name)} />
      </div>
    </Page>
  );
}
