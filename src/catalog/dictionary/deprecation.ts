import { withParts } from "../../project/graph.js";
import type { Metric, Project } from "../../project/project.js";
import type { Decision } from "../../project/schemas/approval.js";
import { reachable, unique } from "../../support/collections.js";
import type { Problem } from "../../support/problem.js";
import { sentence } from "../../support/words.js";

/** Oldest first. */
export function decisionsAbout({ decisions }: Project, { name }: Metric): Decision[] {
  return decisions.filter(({ metrics }) => metrics.includes(name));
}

/** By its file or by a decision. Unlike an approval, that outlasts any edit. */
export function isDeprecated(project: Project, metric: Metric): boolean {
  return [metric, decisionsAbout(project, metric).at(-1)].some(
    (one) => one?.status === "deprecated",
  );
}

/** The one that is recommended may since have been deprecated in turn, or removed. */
function successorOf(project: Project, metric: Metric): Metric | undefined {
  const line = reachable([metric], (one) => {
    const { instead = "" } = decisionsAbout(project, one).at(-1) ?? {};
    const next = project.metrics.get(instead);
    return next ? [next] : [];
  });
  return [...line].find((one) => !isDeprecated(project, one));
}

/** For whoever asks for these metrics. A formula is no better than its parts. */
export function deprecationsIn(project: Project, asked: readonly Metric[]): Problem[] {
  const used = unique(asked.flatMap((metric) => withParts(project, metric)));
  return used
    .filter((metric) => isDeprecated(project, metric))
    .map((metric) => {
      const last = decisionsAbout(project, metric).at(-1);
      const note = last?.status === "deprecated" ? last.note : undefined;
      const instead = successorOf(project, metric)?.name;
      const what = asked.includes(metric) ? metric.name : `These figures use ${metric.name}, which`;
      return {
        cause: `${what} is deprecated${note ? `: ${sentence(note)}` : "."}`,
        remedy: instead
          ? `Use ${instead} instead.`
          : `Ask ${metric.owner ?? "its owner"} what to use instead.`,
      };
    });
}
