import { useAddress } from "../../api/address.js";
import { Segments } from "../../design/controls.js";
import { Page } from "../../design/surfaces.js";
import { t } from "../../language/language.js";
import { chosenAmong } from "../addresses.js";
import { Audit } from "./Audit.js";
import { Tokens } from "./Tokens.js";
import { Users } from "./Users.js";

const TABS = [
  { value: "people", label: t("Users and tokens", "用户与令牌") },
  { value: "audit", label: t("Audit log", "审计日志") },
] as const;

export function Access() {
  const address = useAddress();
  const tab = chosenAmong(TABS, address.get("tab"));
  const title = t("Access", "权限");
  const tabs = (
    <Segments
      label={title}
      choices={TABS}
      value={tab}
      onChange={(value) => address.set({ tab: value, who: undefined, limit: undefined })}
    />
  );
  return (
    <Page title={title} actions={tabs}>
      {tab === "audit" ? (
        <Audit />
      ) : (
        <>
          <Users />
          <Tokens />
        </>
      )}
    </Page>
  );
}
