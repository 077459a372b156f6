import { Link, Redirect } from "wouter";
import { useAddress } from "../../api/address.js";
import { withParameters } from "../../api/client.js";
import { type Site, useSite } from "../../api/site.js";
import { boardPath } from "../../boards/view.js";
import { Card, Page } from "../../design/surfaces.js";
import { inLanguage, t } from "../../language/language.js";
import { labelOf } from "../../language/terms.js";
import { consoleAddress } from "../addresses.js";
import { LineageView } from "./LineageView.js";

/** Where the figures of a metric or board are. */
function figuresOf({ metrics, boards }: Site, name: string) {
  const metric = metrics.get(name);
  if (metric) {
    return { label: labelOf(metric), path: withParameters("/explore", { metrics: name }) };
  }
  const board = boards.find((one) => `boards.${one.name}` === name);
  return board && { label: inLanguage(board.title), path: boardPath(board.name) };
}

/** For all that has no table's page: feeds, metrics, boards and so on. */
export function LineagePage() {
  const site = useSite();
  const name = useAddress().get("name");
  if (!name) {
    return <Redirect to={consoleAddress("/search")} replace />;
  }
  const figures = figuresOf(site, name);
  const actions = figures && (
    <Link className="button" href={`~${figures.path}`}>
      {t("Show the figures", "查看数据")}
    </Link>
  );
  return (
    <Page title={name} note={figures?.label} actions={actions}>
      <Card>
        <LineageView name={name} />
      </Card>
    </Page>
  );
}
