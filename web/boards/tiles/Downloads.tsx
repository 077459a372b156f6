import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useState } from "react";
import { download, type Parameters, withParameters } from "../../api/client.js";
import { Button, IconButton } from "../../design/controls.js";
import { Panel } from "../../design/Panel.js";
import { Failure } from "../../design/states.js";
import { t } from "../../language/language.js";

export interface Downloadable {
  path: string;
  parameters: Parameters;
}

export function Downloads({ path, parameters, name }: Downloadable & { name: string }) {
  const [isOpen, setOpen] = useState(false);
  const { mutate, error, isPending } = useMutation({
    mutationFn: (format: string) =>
      download(
        withParameters(path, { ...parameters, limit: undefined, format }),
        `${name}.${format}`,
      ),
    onSuccess: () => setOpen(false),
  });
  const label = t(`Download ${name}`, `下载${name}`);
  return (
    <>
      <IconButton icon={Download} label={label} onClick={() => setOpen(true)} />
      {isOpen && (
        <Panel title={label} onClose={() => setOpen(false)}>
          <p className="quiet">{t("All rows, with every digit.", "包含全部行，数值不作舍入。")}</p>
          <div className="choice-grid">
            <Button disabled={isPending} onClick={() => mutate("xlsx")}>
              Excel
            </Button>
            <Button disabled={isPending} onClick={() => mutate("csv")}>
              CSV
            </Button>
          </div>
          <Failure error={error} />
        </Panel>
      )}
    </>
  );
}
