import { Table2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useLocation } from "wouter";
import type { Rejections } from "../../../src/app/console/rejections.js";
import type { SourceEntry } from "../../../src/app/console/sources.js";
import type { Decision, UploadReceipt } from "../../../src/server/routes/sources.js";
import { useAddress } from "../../api/address.js";
import { useApi } from "../../api/hooks.js";
import { Tabs } from "../../design/controls.js";
import { Empty, Loaded, Notice, Problems } from "../../design/states.js";
import { Card, Page } from "../../design/surfaces.js";
import { t } from "../../language/language.js";
import { StatusFindings } from "../Attention.js";
import { chosenAmong, runAddress, sourceAddress, tableAddress } from "../addresses.js";
import { useIsAdmin, useLedger, useSources, useStatus } from "../queries.js";
import { lookOf } from "../State.js";
import { tableOf } from "../tables/table-states.js";
import { Batches, HeldBatches } from "./Batches.js";
import { Decide, type Proposal, type Propose } from "./Decide.js";
import { Definition } from "./Definition.js";
import { DropTarget, FileButton } from "./file-choice.js";
import { LifeCycle } from "./LifeCycle.js";
import { Ledger } from "./ledger.js";
import { Rejects } from "./Rejects.js";
import { UnmappedCodes } from "./reject-tables.js";
import { Streams } from "./Streams.js";
import { Upload } from "./Upload.js";

const TABS = [
  { value: "batches", label: t("Batches", "批次") },
  { value: "rejects", label: t("Rejects", "拒收") },
  { value: "unmapped", label: t("Unmapped", "未映射编码") },
  { value: "life-cycle", label: t("Life cycle", "生命周期") },
  { value: "definition", label: t("Definition", "定义") },
] as const;

function Parts({ source, onPropose }: { source: SourceEntry; onPropose: Propose }) {
  const { name } = source;
  const [, navigate] = useLocation();
  const tab = chosenAmong(TABS, useAddress().get("tab"));
  const rejections = useApi<Rejections>(`/sources/${name}/rejections`);
  const parts: Record<typeof tab, ReactNode> = {
    batches: <Batches source={name} onPropose={onPropose} />,
    rejects: (
      <Loaded query={rejections}>
        {({ reasons }) => <Rejects source={name} reasons={reasons} hasHeld={source.held > 0} />}
      </Loaded>
    ),
    unmapped: (
      <Loaded query={rejections}>{({ unmapped }) => <UnmappedCodes codes={unmapped} />}</Loaded>
    ),
    "life-cycle": <LifeCycle source={source} />,
    definition: <Definition source={source} />,
  };
  return (
    <Card>
      <Tabs
        label={t("Parts of the source's page", "数据源详情")}
        choices={TABS}
        value={tab}
        onChange={(value) => navigate(sourceAddress(name, { tab: value }))}
      />
      {parts[tab]}
    </Card>
  );
}

function Decided({ batch: { id, standing }, failures }: Decision) {
  const { label } = lookOf(standing);
  return (
    <>
      <Notice tone={standing === "admitted" || standing === "withdrawn" ? "good" : "warning"}>
        {t(`Batch ${id} is ${label.toLowerCase()}.`, `批次 ${id} ${label}。`)}
      </Notice>
      <Problems problems={failures} />
    </>
  );
}

function Standing({ source }: { source: SourceEntry }) {
  const { name } = source;
  const [proposal, setProposal] = useState<Proposal>();
  const [decision, setDecision] = useState<Decision>();
  const ledger = useLedger();
  const troubles = (useStatus().data?.items ?? []).filter(
    (item) => tableOf(item) === `dwd.${name}` && item.state !== "held",
  );
  function finish(outcome: Decision): void {
    setDecision(outcome);
    setProposal(undefined);
  }
  return (
    <>
      <Loaded query={ledger} height={74}>
        {({ rows }) => {
          const line = rows.find((one) => one.source === name);
          return line && <Ledger counts={line} />;
        }}
      </Loaded>
      {decision && <Decided {...decision} />}
      <HeldBatches source={name} onPropose={setProposal} />
      {troubles.length > 0 && (
        <Card>
          <ul className="findings">
            <StatusFindings items={troubles} />
          </ul>
        </Card>
      )}
      <Streams source={name} />
      <Parts source={source} onPropose={setProposal} />
      {proposal && (
        <Decide proposal={proposal} onDone={finish} onClose={() => setProposal(undefined)} />
      )}
    </>
  );
}

export function SourcePage({ name }: { name: string }) {
  const [, navigate] = useLocation();
  const query = useSources();
  const isAdmin = useIsAdmin();
  const [file, setFile] = useState<File>();
  const source = query.data?.sources.find((one) => one.name === name);
  function follow({ run }: UploadReceipt): void {
    setFile(undefined);
    navigate(run === null ? sourceAddress(name) : runAddress(run));
  }
  const actions = source && (
    <>
      <Link className="button" href={tableAddress(`dwd.${name}`)}>
        <Table2 aria-hidden />
        {t("Table", "数据表")}
      </Link>
      {isAdmin && <FileButton onFile={setFile} />}
    </>
  );
  const missing = <Empty>{t("There is no such source.", "没有这个数据源。")}</Empty>;
  return (
    <>
      <DropTarget onFile={isAdmin && source ? setFile : undefined}>
        <Page title={name} note={source?.description} actions={actions}>
          <Loaded query={query} height={400}>
            {() => (source ? <Standing source={source} /> : missing)}
          </Loaded>
        </Page>
      </DropTarget>
      {source && file && (
        <Upload source={source} file={file} onDone={follow} onClose={() => setFile(undefined)} />
      )}
    </>
  );
}
