// What a schema cannot see: whether a source's keys agree with each other.

import { outline } from "../sql/outline.js";
import { isNumeric, namesOf } from "../sql/types.js";
import type { Place } from "../support/problem.js";
import { inspectOrigin } from "./feed-origins.js";
import { expectAmong, inspectRowSql, type Loading } from "./loading.js";
import { canLoseRows, type Feed, isChangeFeed, type Source, type SourceColumn } from "./project.js";
import { mistakeInTime } from "./retention.js";

/** Reports the source's mistakes, and tells whether it has none. */
export function inspectSource(loading: Loading, source: Source): boolean {
  const { at, key, version } = source;
  const before = loading.problems.length;
  const refuse = (place: Place, cause: string, remedy: string) =>
    loading.problems.push({ place, cause, remedy });

  if (source.columns.length === 0) {
    refuse(at("columns"), "The source has no columns.", "Add some, such as order_id: text.");
  }
  for (const name of key) {
    expectColumn(loading, source, name, at("key"));
  }
  if (version !== undefined) {
    expectColumn(loading, source, version, at("version"));
  }
  const needingKey = {
    version: version !== undefined,
    keep: source.keep !== "latest",
    history: source.history,
  };
  for (const [setting, isSet] of Object.entries(needingKey)) {
    if (isSet && key.length === 0) {
      refuse(at(setting), `"${setting}" needs a key.`, "Name the columns of one under key.");
    }
  }
  const versionKind = source.columns.find(({ name }) => name === version)?.type.kind ?? "timestamp";
  const isTime = versionKind === "timestamp" || versionKind === "date";
  if (source.history && !isTime && (canLoseRows(source) || !isNumeric(versionKind))) {
    const cause = `This history cannot be dated by the ${versionKind} "${version}".`;
    refuse(at("version"), cause, "Use a timestamp, or remove version to date it by the clock.");
  }
  for (const column of source.columns) {
    inspectColumn(loading, source, column);
  }
  for (const [name, rule] of Object.entries(source.rules)) {
    inspectSourceSql(loading, rule, at("rules", name));
  }
  if (source.deleted !== undefined) {
    inspectSourceSql(loading, source.deleted, at("deleted"));
  }
  if (source.retain) {
    const columns = source.columns.map(({ name, type }) => ({ name, kind: type.kind }));
    const mistake = mistakeInTime(source.retain, columns, at);
    loading.problems.push(...(mistake ? [mistake] : []));
  }
  for (const feed of source.feeds) {
    inspectOrigin(loading, feed);
    inspectFeed(loading, source, feed);
    inspectEventFeed(loading, source, feed);
  }
  return loading.problems.length === before;
}

function expectColumn(loading: Loading, source: Source, name: string, place: Place): void {
  expectAmong(loading, "column", name, namesOf(source.columns), place);
}

function inspectSourceSql(loading: Loading, sql: string, place: Place): void {
  inspectRowSql(loading, sql, place);
  if (outline(sql).calls.some(({ name }) => name === "as_of" || name === "as_of_date")) {
    loading.problems.push({
      place,
      cause: "A source cannot read the clock: every run would have to read all its rows again.",
      remedy: "Compare with the clock in a check or a view.",
    });
  }
}

function inspectColumn(loading: Loading, source: Source, column: SourceColumn): void {
  const { name, personal } = column;
  const place = source.at("columns", name);
  const refuse = (cause: string, remedy: string) => loading.problems.push({ place, cause, remedy });
  const twin = source.columns.find((other) => other.name.toLowerCase() === name.toLowerCase());
  const isHistoryName = source.history && /^valid_(from|to)$/i.test(name);
  if ((name.startsWith("_") && name !== "_id") || name === "" || isHistoryName) {
    refuse(
      `The column name "${name}" is reserved.`,
      "Rename it, and map it in the feed's columns.",
    );
  }
  if (twin !== column) {
    refuse(`"${name}" differs from "${twin?.name}" only in case.`, "Rename one.");
  }
  if (column.map !== undefined) {
    expectAmong(loading, "map", column.map, loading.mapNames, source.at("columns", name, "map"));
  }
  if (personal !== undefined && personal !== "drop" && column.type.kind !== "text") {
    refuse(`"personal: ${personal}" yields text.`, "Declare the column as text, or drop it.");
  }
  if (personal === "drop" && column.required) {
    refuse(`"${name}" is both dropped and required.`, 'Use "personal: hash".');
  }
  if (personal === "mask" && source.key.includes(name)) {
    refuse("Masking would make different keys equal.", 'Use "personal: hash".');
  }
  if (personal !== undefined && column.map !== undefined) {
    refuse("A personal value is hidden before a map could translate it.", "Remove one of the two.");
  }
}

function inspectFeed(loading: Loading, source: Source, feed: Feed): void {
  const { at } = feed;
  if (feed.since && source.key.length === 0) {
    const cause = "The API gives some rows again each time, and only a key tells which.";
    loading.problems.push({ place: at("since"), cause, remedy: "Give the source a key." });
  }
  const zones = typeof feed.timezone === "object" ? feed.timezone : {};
  const perColumn = {
    columns: feed.columns,
    select: feed.select,
    maps: feed.maps,
    timezone: zones,
    scales: feed.scales ?? {},
  };
  for (const [setting, entries] of Object.entries(perColumn)) {
    for (const name of Object.keys(entries)) {
      expectColumn(loading, source, name, at(setting, name));
    }
  }
  for (const name of feed.scope) {
    expectColumn(loading, source, name, at("scope"));
  }
  for (const [name, map] of Object.entries(feed.maps)) {
    expectAmong(loading, "map", map, loading.mapNames, at("maps", name));
  }
  for (const [name, sql] of Object.entries(feed.select)) {
    inspectSourceSql(loading, sql, at("select", name));
    if (source.columns.some((column) => column.name === name && column.personal)) {
      loading.problems.push({
        place: at("select", name),
        cause: `"${name}" is personal, but a select leaves the headers that it reads in ods as they came.`,
        remedy: "Name its header under columns instead.",
      });
    }
    if (name in feed.columns) {
      const cause = `"${name}" is under both columns and select.`;
      loading.problems.push({ place: at("select", name), cause, remedy: "Keep one." });
    }
  }
  if (feed.where !== undefined) {
    inspectSourceSql(loading, feed.where, at("where"));
  }
  if (feed.summary !== undefined && feed.totals === "keep") {
    const cause = 'With "totals: keep" a summary is read as rows, so none would be found.';
    loading.problems.push({ place: at("summary"), cause, remedy: "Keep one of the two." });
  }
  if (feed.scope.length > 0 && feed.mode !== "snapshot") {
    const cause = "Only a snapshot has a scope.";
    loading.problems.push({ place: at("scope"), cause, remedy: 'Add "mode: snapshot".' });
  }
}

function inspectEventFeed({ problems }: Loading, source: Source, feed: Feed): void {
  const refuse = (place: Place, cause: string, remedy: string) =>
    problems.push({ place, cause, remedy });
  if (isChangeFeed(feed) && source.key.length === 0) {
    const cause = "Only a key tells which row an event updates or deletes.";
    refuse(feed.at("format"), cause, "Give the source the table's primary key.");
  }
  if (feed.topic !== undefined && source.history && source.version === undefined) {
    const remedy = `Name a timestamp under version. "select: { changed_at: _changed_at }" fills one from the messages.`;
    refuse(source.at("history"), "The history of a topic needs a time for each row.", remedy);
  }
  const isOfTopic = ({ connection, topic }: Feed) =>
    connection === feed.connection && topic === feed.topic;
  // Only their order would tell whose offsets are whose.
  if (feed.topic !== undefined && source.feeds.find(isOfTopic) !== feed) {
    const remedy = `Name several tables in one feed, as "{t_order,t_order_old}", or add another source.`;
    refuse(feed.at("topic"), "A source has only one feed for a topic.", remedy);
  }
  if (feed.load && feed !== source.loads) {
    refuse(feed.at("load"), "A source has only one feed for loads.", "Remove this one.");
  }
  for (const { name, type } of source.columns) {
    const scale = feed.scales?.[name];
    const isTime = type.kind === "date" || type.kind === "timestamp";
    if (scale !== undefined && !(isTime ? [3, 6, 9].includes(scale) : isNumeric(type.kind))) {
      const remedy =
        "Give a number's decimal places, or 3, 6 or 9 for milli-, micro- or nanoseconds.";
      refuse(
        feed.at("scales", name),
        `The ${type.kind} "${name}" cannot have the scale ${scale}.`,
        remedy,
      );
    }
  }
}
