import { RefreshCw } from "lucide-react";
import { useApi } from "../../api/hooks.js";
import { Button } from "../../design/controls.js";
import { t } from "../../language/language.js";

/** These routes look at every table, so they are read on opening and on demand, not after each publish. */
export function useSurvey<Answer>(path: string) {
  return useApi<Answer>(path, {}, { staleTime: "static", gcTime: 0 });
}

export function LookAgain({ query }: { query: { isFetching: boolean; refetch(): unknown } }) {
  return (
    <Button icon={RefreshCw} disabled={query.isFetching} onClick={() => query.refetch()}>
      {t("Look again", "重新分析")}
    </Button>
  );
}

export function countedFor(days: number): string {
  return t(
    `Use has been counted for ${days} ${days === 1 ? "day" : "days"}.`,
    `已统计 ${days} 天的使用情况。`,
  );
}
