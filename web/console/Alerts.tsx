import type { AlertEntry } from "../../src/server/routes/runs.js";
import { groupBy } from "../../src/support/collections.js";
import { useApi } from "../api/hooks.js";
import { Failure } from "../design/states.js";
import { Card } from "../design/surfaces.js";
import { inLanguage, t } from "../language/language.js";
import { formatTime } from "../language/times.js";
import { PACE } from "./queries.js";
import { worded } from "./wording.js";
import "./alerts.css";

function Cases({ alike }: { alike: readonly [AlertEntry, ...AlertEntry[]] }) {
  const [{ name, title }] = alike;
  const [first = ""] = alike.map(({ since }) => since).sort();
  const since = formatTime(first);
  return (
    <details>
      <summary>
        <b>{inLanguage(title) ?? name}</b> × {alike.length}{" "}
        <span className="quiet">{t(`since ${since}`, `自 ${since} 起`)}</span>
      </summary>
      {groupBy(alike, ({ advice }) => advice).map((advised) => {
        const advice = worded(inLanguage(advised[0].advice) ?? "");
        const lines = advised.map(({ line }) => worded(inLanguage(line) ?? ""));
        return (
          <div key={advice}>
            <p className="lines">{lines.join("\n")}</p>
            <p className="quiet">{advice}</p>
          </div>
        );
      })}
    </details>
  );
}

/** Nothing while none fires. */
export function Alerts() {
  const query = useApi<{ alerts: AlertEntry[] }>("/alerts", {}, { refetchInterval: PACE.slow });
  if (!query.data?.alerts.length) {
    return <Failure error={query.error} />;
  }
  return (
    <Card className="alerts" title={t("Alerts that fire", "当前告警")}>
      {groupBy(query.data.alerts, ({ name }) => name).map((alike) => (
        <Cases key={alike[0].name} alike={alike} />
      ))}
    </Card>
  );
}
