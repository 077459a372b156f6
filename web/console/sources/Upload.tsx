import { useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import type { FilePreview } from "../../../src/app/console/preview-file.js";
import type { SourceEntry } from "../../../src/app/console/sources.js";
import type { UploadReceipt } from "../../../src/server/routes/sources.js";
import { call, withParameters } from "../../api/client.js";
import { useAction } from "../../api/hooks.js";
import { Button, Field, Select } from "../../design/controls.js";
import { Panel } from "../../design/Panel.js";
import { Failure, Loaded } from "../../design/states.js";
import { t } from "../../language/language.js";
import { formatBytes } from "../../language/numbers.js";
import { countOfRows } from "../wording.js";
import { Reading } from "./Reading.js";

interface UploadProps {
  source: SourceEntry;
  file: File;
  onDone(receipt: UploadReceipt): void;
  onClose(): void;
}

function isLoadable({ repeats, hold, counts }: FilePreview): boolean {
  return !repeats && hold?.canAccept !== false && counts.received > 0;
}

export function Upload({ source, file, onDone, onClose }: UploadProps) {
  const [chosen, setChosen] = useState<string>();
  const pathOf = (action: string, feed: string | undefined) =>
    withParameters(`/sources/${source.name}/${action}`, { file: file.name, feed });
  const query = useQuery({
    queryKey: ["preview", useId(), chosen],
    queryFn: ({ signal }) =>
      call<FilePreview>(pathOf("preview", chosen), { method: "PUT", body: file, signal }),
    staleTime: "static",
    gcTime: 0,
    retry: false,
  });
  const preview = query.data;
  const load = useAction(() =>
    call<UploadReceipt>(pathOf("upload", preview?.feed), { method: "PUT", body: file }),
  );
  const rows = preview ? countOfRows(preview.counts.received) : "";
  const footer = (
    <>
      <Button onClick={onClose}>{t("Discard", "放弃")}</Button>
      <Button
        look="primary"
        disabled={!preview || !isLoadable(preview) || load.isPending}
        onClick={() => load.mutate(undefined, { onSuccess: onDone })}
      >
        {load.isPending ? t("Loading…", "加载中…") : t(`Load ${rows}`, `加载 ${rows}`)}
      </Button>
    </>
  );
  return (
    <Panel
      isSide
      title={`${file.name} · ${formatBytes(file.size)}`}
      footer={footer}
      onClose={onClose}
    >
      {source.uploadFeeds.length > 1 && (
        <Field label={t("Read it as", "按此接入方式读取")}>
          <Select
            label={t("Read it as", "按此接入方式读取")}
            choices={source.uploadFeeds.map((value) => ({ value, label: value }))}
            value={chosen ?? preview?.feed ?? source.uploadFeeds[0]}
            onChange={setChosen}
          />
        </Field>
      )}
      <Failure error={load.error} />
      <Loaded query={query} height={320}>
        {(loaded) => <Reading source={source} preview={loaded} />}
      </Loaded>
    </Panel>
  );
}
