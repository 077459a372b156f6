// Large tables that are delivered whole, though little of them changes.
import { usualChangeIn } from "../../control/entries.js";
import { type Feed, isTableFeed, type Source } from "../../project/project.js";
import { figure, percent } from "../../support/amounts.js";
import { sum, unique } from "../../support/collections.js";
import { type Advice, type Facts, MANY_ROWS } from "./advice.js";

const SNAPSHOTS_SEEN = 3;
const MOST_CHANGED_SHARE = 0.1;

export function snapshots(facts: Facts): Advice[] {
  return [...facts.project.sources.values()].flatMap((source) =>
    source.feeds.filter(isReadWhole).flatMap((feed) => aboutFeed(facts, source, feed)),
  );
}

function isReadWhole(feed: Feed): boolean {
  return isTableFeed(feed) ? feed.cursor === undefined : feed.mode === "snapshot";
}

function aboutFeed({ batches, measured }: Facts, source: Source, feed: Feed): Advice[] {
  const subject = `dwd.${source.name}`;
  const table = measured.get(subject);
  const all = batches.filter((batch) => batch.source === source.name);
  const own = all.filter((batch) => batch.feed === feed.id && batch.standing === "admitted");
  const large = own.slice(-SNAPSHOTS_SEEN).filter(({ received }) => received >= MANY_ROWS);
  if (!table?.work?.builds.length || large.length < SNAPSHOTS_SEEN) {
    return [];
  }
  // A build's change is that of all feeds, so this one must have had a part in most builds.
  const runs = unique(all.map(({ run }) => run)).slice(-table.work.builds.length);
  const shared = runs.filter((run) => own.some((batch) => batch.run === run));
  if (shared.length <= runs.length / 2) {
    return [];
  }
  const rows = sum(large.map(({ received }) => received)) / large.length;
  const changed = usualChangeIn(table.work.builds);
  if (changed > rows * MOST_CHANGED_SHARE) {
    return [];
  }
  // The first snapshot is needed in any case.
  const repeated = sum(own.slice(1).map(({ received }) => received)) * (1 - changed / rows);
  const wasted = repeated / sum(all.map(({ received }) => received));
  const share = percent(changed / rows);
  return [
    {
      kind: "snapshot",
      subject,
      place: feed.at(),
      evidence: {
        en: `Each snapshot reads and stores about ${figure(rows)} rows, but usually only ${figure(changed)} (${share}) leave or come.`,
        zh: `每次快照读取并保存约 ${figure(rows)} 行，但通常只有 ${figure(changed)} 行（${share}）发生增减。`,
      },
      fix: fixOf(source, feed),
      saves: { seconds: table.use.seconds * wasted, bytes: Math.round(table.bytes * wasted) },
    },
  ];
}

function fixOf({ version, history }: Source, feed: Feed): Advice["fix"] {
  const cursor = `cursor: ${version ?? "COLUMN"}`;
  if (!isTableFeed(feed)) {
    return {
      en: `Read the table behind these files with "${cursor}", or have only the changed rows delivered.`,
      zh: `用“${cursor}”直接读取这些文件背后的数据表，或让对方只提供变更的行。`,
    };
  }
  const [en, zh] = history
    ? [" It keeps a history, so do that in a new source.", "该数据源保留历史，请在新数据源中设置。"]
    : ["", ""];
  return {
    en: `Add "${cursor}", naming a column that rises whenever a row changes.${en}`,
    zh: `添加“${cursor}”，指定一个随行变更而递增的列。${zh}`,
  };
}
