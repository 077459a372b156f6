// CodeMirror, in the app's colours and with the warehouse's names.
import type { CompletionSource } from "@codemirror/autocomplete";
import { SQLDialect, type SQLNamespace, sql } from "@codemirror/lang-sql";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { Compartment, type Extension, Prec } from "@codemirror/state";
import { keymap, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup, EditorView } from "codemirror";
import type { TableEntry } from "../../../src/server/routes/warehouse.js";
import { unique } from "../../../src/support/collections.js";

export interface Editor {
  /** The selection, or all of it if there is none. */
  statement(): string;
  /** In place of the selection. */
  insert(text: string): void;
  knowTables(tables: readonly TableEntry[]): void;
  destroy(): void;
}

interface Hooks {
  onChange(text: string): void;
  onRun(): void;
}

/** Only what a SELECT can use, so that names are not lost among a server's hundreds of keywords. */
const QUERIES = SQLDialect.define({
  keywords: [
    "select distinct all from where group by having order asc desc nulls first last limit offset",
    "with recursive as join inner left right full cross lateral on using union intersect except",
    "and or not in is like between exists case when then else end cast try_cast interval values",
    "over partition filter rows range unbounded preceding following current row true false null",
  ].join(" "),
  builtin: [
    "count sum avg min max coalesce nullif round abs lower upper length substr replace unnest",
    "row_number rank lag lead date_trunc as_of as_of_date ratio seconds_between add_seconds",
  ].join(" "),
  types: "bigint integer decimal double varchar boolean date timestamp",
});

const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--info)" },
  { tag: [tags.string, tags.typeName], color: "var(--good)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--warning)" },
  { tag: tags.comment, color: "var(--quiet)" },
]);

const THEME = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
  ".cm-cursor": { borderColor: "var(--text)" },
  ".cm-completionIcon": { display: "none" },
  ".cm-placeholder": { color: "var(--quiet)" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "none" },
  ".cm-gutters, .cm-panels": { border: "0", background: "var(--page)", color: "var(--quiet)" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground":
    { background: "var(--info-soft)" },
  ".cm-tooltip": {
    border: "1px solid var(--line)",
    background: "var(--surface)",
    boxShadow: "var(--shadow)",
  },
  ".cm-tooltip-autocomplete ul li[aria-selected]": {
    background: "var(--accent)",
    color: "var(--on-accent)",
  },
});

function columnsOf({ columns }: TableEntry) {
  return columns.map(({ name, type }) => ({
    label: name,
    detail: type.toLowerCase(),
    type: "property",
    boost: 1,
  }));
}

function language(tables: readonly TableEntry[]): Extension {
  const schema: SQLNamespace = Object.fromEntries(tables.map((one) => [one.name, columnsOf(one)]));
  const support = sql({ dialect: QUERIES, schema });
  // By itself, CodeMirror offers columns only after a table's name and a dot.
  const completeColumns: CompletionSource = (context) => {
    const word = context.matchBefore(/[\w.]*/);
    if (!word || word.text.includes(".") || (word.text === "" && !context.explicit)) {
      return null;
    }
    const named = unique(
      context.state.doc
        .toString()
        .toLowerCase()
        .match(/\w+\.\w+/g) ?? [],
    );
    const options = tables.filter(({ name }) => named.includes(name)).flatMap(columnsOf);
    return { from: word.from, options, validFor: /^\w*$/ };
  };
  return [support, support.language.data.of({ autocomplete: completeColumns })];
}

export function createEditor(host: HTMLElement, doc: string, { onChange, onRun }: Hooks): Editor {
  const names = new Compartment();
  function run(): boolean {
    onRun();
    return true;
  }
  const view = new EditorView({
    doc,
    parent: host,
    extensions: [
      Prec.highest(keymap.of([{ key: "Mod-Enter", run }])),
      basicSetup,
      names.of(language([])),
      syntaxHighlighting(COLOURS),
      THEME,
      placeholder("select … from dwd.…"),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "SQL", tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) {
          onChange(state.doc.toString());
        }
      }),
    ],
  });
  const text = () => view.state.doc.toString();
  return {
    statement() {
      const { from, to } = view.state.selection.main;
      return view.state.sliceDoc(from, to).trim() || text();
    },
    insert(inserted) {
      view.dispatch(view.state.replaceSelection(inserted));
      view.focus();
    },
    knowTables: (tables) => view.dispatch({ effects: names.reconfigure(language(tables)) }),
    destroy: () => view.destroy(),
  };
}
