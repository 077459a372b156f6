// The two ways to hand in a file: by dropping it, and by a button.
import { FileUp } from "lucide-react";
import { type DragEvent, type ReactNode, useRef, useState } from "react";
import { Button } from "../../design/controls.js";
import { t } from "../../language/language.js";

interface DropProps {
  /** Without it, nothing can be dropped. */
  onFile: ((file: File) => void) | undefined;
  children: ReactNode;
}

export function DropTarget({ onFile, children }: DropProps) {
  const [isOver, setOver] = useState(false);
  function hover(event: DragEvent): void {
    if (onFile && event.dataTransfer.types.includes("Files")) {
      event.preventDefault();
      setOver(true);
    }
  }
  function drop(event: DragEvent): void {
    const [file] = event.dataTransfer.files;
    setOver(false);
    if (onFile && file) {
      event.preventDefault();
      onFile(file);
    }
  }
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: a button does the same for the keyboard.
    <div
      className="drop-target"
      data-is-over={isOver}
      onDragOver={hover}
      onDragLeave={() => setOver(false)}
      onDrop={drop}
    >
      {children}
    </div>
  );
}

export function FileButton({ onFile }: { onFile(file: File): void }) {
  const input = useRef<HTMLInputElement>(null);
  function take(element: HTMLInputElement): void {
    const [file] = element.files ?? [];
    if (file) {
      onFile(file);
    }
    // Otherwise the same file, once corrected, could not be chosen again.
    element.value = "";
  }
  return (
    <>
      <input ref={input} type="file" hidden onChange={({ target }) => take(target)} />
      <Button look="primary" icon={FileUp} onClick={() => input.current?.click()}>
        {t("Drop or choose a file", "拖入或选择文件")}
      </Button>
    </>
  );
}
