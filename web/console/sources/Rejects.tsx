import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { Download, X } from "lucide-react";
import { Link } from "wouter";
import type { Rejections } from "../../../src/app/console/rejections.js";
import { useAddress } from "../../api/address.js";
import { download, type Rows, withParameters } from "../../api/client.js";
import { queryOf } from "../../api/hooks.js";
import { Button } from "../../design/controls.js";
import { Empty, Failure, Loaded } from "../../design/states.js";
import { t } from "../../language/language.js";
import { sourceAddress } from "../addresses.js";
import { Reasons, type RejectedRow, RejectedRows } from "./reject-tables.js";

const PAGE = 25;

interface RejectsProps {
  source: string;
  reasons: Rejections["reasons"];
  hasHeld: boolean;
}

export function Rejects({ source, reasons, hasHeld }: RejectsProps) {
  const address = useAddress();
  const [batch, column] = [address.get("batch"), address.get("column")];
  const offset = Number(address.get("offset")) || 0;
  const filter = { source, batch, column };
  const asked = queryOf<Rows<RejectedRow>>("/rejects", { ...filter, limit: PAGE, offset });
  // Each reading is audited, so it is repeated only when the rejects have changed.
  const query = useQuery({
    ...asked,
    queryKey: [...asked.queryKey, reasons],
    staleTime: "static",
    gcTime: 0,
    placeholderData: keepPreviousData,
    enabled: reasons.length > 0,
  });
  const save = useMutation({
    mutationFn: () =>
      download(withParameters("/rejects", { ...filter, format: "xlsx" }), `${source}-rejects.xlsx`),
  });
  if (reasons.length === 0) {
    return <Empty>{t("No rejected rows.", "没有拒收的行。")}</Empty>;
  }
  const chip = (name: string, label: string) => (
    <Button
      look="chosen"
      icon={X}
      title={t("Remove this filter", "取消此筛选")}
      onClick={() => address.set({ [name]: undefined, offset: undefined })}
    >
      {label}
    </Button>
  );
  const columnLink = (name: string) => (
    <Link href={sourceAddress(source, { tab: "rejects", column: name })}>{name}</Link>
  );
  const turnTo = (first: number) => address.set({ offset: first > 0 ? first : undefined });
  return (
    <>
      {!batch && !column && <Reasons reasons={reasons} columnAs={columnLink} />}
      <div className="row">
        <h2>{t("Rejected rows", "拒收行")}</h2>
        {batch && chip("batch", t(`Batch ${batch}`, `批次 ${batch}`))}
        {column && chip("column", column)}
        <span className="grow" />
        <Button icon={Download} disabled={save.isPending} onClick={() => save.mutate()}>
          Excel
        </Button>
      </div>
      {hasHeld && (
        <p className="quiet small">
          {t(
            "These include what held batches would reject, which the ledger counts as pending.",
            "其中包含被拦截批次将拒收的行，台账中它们计为“待发布”。",
          )}
        </p>
      )}
      <Failure error={save.error} />
      <Loaded query={query} height={240}>
        {({ rows, more }) => (
          <>
            <RejectedRows rows={rows} />
            {(more || offset > 0) && (
              <div className="row">
                <Button disabled={offset === 0} onClick={() => turnTo(offset - PAGE)}>
                  {t("Previous", "上一页")}
                </Button>
                <Button disabled={!more} onClick={() => turnTo(offset + PAGE)}>
                  {t("Next", "下一页")}
                </Button>
              </div>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
