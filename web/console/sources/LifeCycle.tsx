import { useState } from "react";
import type { SourceEntry } from "../../../src/app/console/sources.js";
import type { Retention } from "../../../src/app/life-cycle/retention.js";
import type { Compaction } from "../../../src/engine/engine.js";
import { call } from "../../api/client.js";
import { useAction, useApi } from "../../api/hooks.js";
import { Confirm } from "../../design/Confirm.js";
import { Button } from "../../design/controls.js";
import { Loaded, Notice } from "../../design/states.js";
import { Facts } from "../../design/surfaces.js";
import { t } from "../../language/language.js";
import { formatBytes } from "../../language/numbers.js";
import { useIsAdmin } from "../queries.js";
import { Erase } from "./Erase.js";

const COMPACT = t("Free disk space", "回收磁盘空间");

function Kept({ retention }: { retention: Retention | undefined }) {
  if (!retention) {
    return (
      <p className="quiet">
        {t(
          "Its rows never expire. To let old ones go, add retain to the source's file.",
          "该数据源的行永不过期。如需清理旧数据，请在数据源文件中添加 retain。",
        )}
      </p>
    );
  }
  const { by, keepsFrom, expiredBefore, archive, frozenModels } = retention;
  return (
    <Facts
      facts={[
        [t("Expires by", "过期依据"), by],
        [t("Keeps rows from", "保留起始日"), keepsFrom],
        [t("Expired before", "此日之前已过期"), expiredBefore ?? t("Nothing yet", "暂无")],
        [t("Archive", "归档目录"), archive ?? t("None", "不归档")],
        [t("Models that keep expired days", "保留过期日期的模型"), frozenModels.join(", ")],
      ]}
    />
  );
}

function Compacted({ bytesBefore, bytesAfter }: Compaction) {
  const [before, after] = [formatBytes(bytesBefore), formatBytes(bytesAfter)];
  return (
    <Notice tone="good">
      {t(
        `The warehouse took ${before}, and now takes ${after}.`,
        `数仓原占用 ${before}，现占用 ${after}。`,
      )}
    </Notice>
  );
}

function Actions({ source }: { source: SourceEntry }) {
  const [open, setOpen] = useState<"erase" | "compact">();
  const compact = useAction(() => call<Compaction>("/compact", { method: "POST" }));
  const close = () => setOpen(undefined);
  return (
    <>
      {compact.data && <Compacted {...compact.data} />}
      <div className="row">
        <Button onClick={() => setOpen("erase")}>{t("Erase a person", "清除个人数据")}</Button>
        <Button onClick={() => setOpen("compact")}>{COMPACT}</Button>
      </div>
      {open === "erase" && <Erase source={source} onClose={close} />}
      {open === "compact" && (
        <Confirm
          title={COMPACT}
          verb={t("Start", "开始")}
          action={compact}
          onConfirm={() => compact.mutate(undefined, { onSuccess: close })}
          onClose={close}
        >
          <p>
            {t(
              "The whole warehouse is copied without its removed rows. Runs and loads wait meanwhile.",
              "将重写整个数仓文件并去除已删除的行，期间运行和写入会排队等待。",
            )}
          </p>
        </Confirm>
      )}
    </>
  );
}

export function LifeCycle({ source }: { source: SourceEntry }) {
  const query = useApi<{ tables: Retention[] }>("/retention");
  const isAdmin = useIsAdmin();
  const isOwn = ({ table }: Retention) => table === `dwd.${source.name}`;
  return (
    <>
      <Loaded query={query} height={80}>
        {({ tables }) => <Kept retention={tables.find(isOwn)} />}
      </Loaded>
      {isAdmin && <Actions source={source} />}
    </>
  );
}
