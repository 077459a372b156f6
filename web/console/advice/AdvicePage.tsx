import { useAddress } from "../../api/address.js";
import { Tabs } from "../../design/controls.js";
import { Page } from "../../design/surfaces.js";
import { t } from "../../language/language.js";
import { chosenAmong } from "../addresses.js";
import { Search } from "../Search.js";
import { Points } from "./Points.js";
import { Usage } from "./Usage.js";

const TABS = [
  { value: "advice", label: t("What to change", "优化建议") },
  { value: "usage", label: t("Use and cost", "使用与成本") },
] as const;

export function AdvicePage() {
  const address = useAddress();
  const tab = chosenAmong(TABS, address.get("tab"));
  const title = t("Advice", "优化");
  return (
    <Page
      title={title}
      note={t(
        "What is read, what it costs, and what to clean up.",
        "哪些被读取、成本多少、哪些该清理。",
      )}
      actions={<Search label={t("Find a table or metric", "搜索表或指标")} />}
    >
      <Tabs label={title} choices={TABS} value={tab} onChange={(tab) => address.set({ tab })} />
      {tab === "advice" ? <Points /> : <Usage />}
    </Page>
  );
}
