// Compares what is wrong now with what was, and decides who is told what.
import type { Firing } from "../control/alerts.js";
import type { Project } from "../project/project.js";
import { BUILT_IN_ALERTS, receiversOf } from "../project/serving.js";
import { namesOf } from "../sql/types.js";
import { groupBy, unique } from "../support/collections.js";
import { fingerprint } from "../support/fingerprint.js";
import { inLanguage } from "./figures.js";
import type { Draft } from "./outbox.js";
import type { Found } from "./troubles/found.js";

/** A recovery repeats the last line of its alert, whose figures are no longer true. */
const WAS = { en: "Was: ", zh: "此前：" };

export interface AlertChanges {
  /** Those that are new, or of which a further channel is told. */
  put: Firing[];
  /** Those that go on with other figures or words. Nobody is told again. */
  revised: Firing[];
  removed: Firing[];
  drafts: Draft[];
}

/** Alerts that `found` does not speak of stay as they are. */
export function alertChanges(
  project: Project,
  before: readonly Firing[],
  found: Found,
  now: number,
): AlertChanges {
  const stored = new Map(before.map((firing) => [firing.id, firing]));
  const current = Object.entries(found).flatMap(([name, troubles]) =>
    (troubles === "unknown" ? [] : troubles).flatMap(({ mayPass, ...trouble }): Firing[] => {
      const id = fingerprint([name, trouble.key]);
      if (mayPass && !stored.has(id)) {
        return [];
      }
      const { since = now, told = [] } = stored.get(id) ?? {};
      return [{ ...trouble, id, name, since, told }];
    }),
  );
  const receivers = new Map(Object.keys(found).map((name) => [name, receiversOf(project, name)]));
  const untoldOf = ({ name, key, told }: Firing) => {
    const isAboutItself = (channel: string) => name === "failed_channel" && key === channel;
    return (receivers.get(name) ?? []).filter((one) => !told.includes(one) && !isAboutItself(one));
  };
  const isNews = (firing: Firing) => !stored.has(firing.id) || untoldOf(firing).length > 0;
  const news = current.filter(isNews);
  const wordsOf = (firing: Firing | undefined) =>
    JSON.stringify([firing?.title, firing?.line, firing?.advice]);
  const revised = current.filter(
    (firing) => !isNews(firing) && wordsOf(firing) !== wordsOf(stored.get(firing.id)),
  );

  const lasting = new Set(current.map(({ id }) => id));
  const over = before.filter(({ id, name }) => Array.isArray(found[name]) && !lasting.has(id));
  const defined: string[] = [...BUILT_IN_ALERTS, ...namesOf(project.alerts)];
  const undefinedNow = before.filter(({ name }) => !defined.includes(name));
  const recovered = over.filter((firing) => !hasWorsened(firing, current));

  return {
    put: news.map((firing) => ({ ...firing, told: [...firing.told, ...untoldOf(firing)] })),
    revised,
    removed: unique([...over, ...undefinedNow]),
    drafts: [
      ...draftsOf(project, "recovery", recovered, ({ told }) => told),
      ...draftsOf(project, "alert", news, untoldOf),
    ],
  };
}

/** A deadline that has been missed is no longer at risk, but that is no recovery. */
function hasWorsened({ name, key }: Firing, current: readonly Firing[]): boolean {
  const isMissed = (other: Firing) => other.name === "missed_deadline" && other.key === key;
  return name === "deadline_at_risk" && current.some(isMissed);
}

/** Two hundred machines that go offline together make one message. */
function draftsOf(
  { channels }: Project,
  kind: "alert" | "recovery",
  firings: readonly Firing[],
  audienceOf: (firing: Firing) => string[],
): Draft[] {
  return channels.flatMap((channel) => {
    const own = firings.filter((firing) => audienceOf(firing).includes(channel.name));
    return groupBy(own, ({ name, advice }) => [name, kind === "alert" && advice]).map((alike) => {
      const [{ name, title, advice }] = alike;
      const lead = kind === "recovery" ? WAS[channel.language] : "";
      const lines = alike.map(({ line }) => lead + inLanguage(line, channel.language));
      const told = kind === "alert" ? inLanguage(advice, channel.language) : undefined;
      return { channel, kind, name, title, lines, advice: told };
    });
  });
}
