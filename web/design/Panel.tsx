import { X } from "lucide-react";
import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { t } from "../language/language.js";
import { IconButton } from "./controls.js";
import "./panel.css";

interface PanelProps {
  title: ReactNode;
  /** At the side and of full height, for much content. */
  isSide?: boolean;
  footer?: ReactNode;
  onClose(): void;
  children: ReactNode;
}

/** Open for as long as it is rendered. The browser's own dialog keeps the focus and takes Escape. */
export function Panel({ title, isSide, footer, onClose, children }: PanelProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing it gives the focus back to what opened it.
    return () => element?.close();
  }, []);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Escape does what a click beside it does.
    <dialog
      ref={dialog}
      className={`panel ${isSide ? "side" : ""}`}
      aria-labelledby={titleId}
      onCancel={(event) => event.target === dialog.current && onClose()}
      onClick={(event) => event.target === dialog.current && onClose()}
    >
      <header>
        <h2 id={titleId} className="grow">
          {title}
        </h2>
        <IconButton icon={X} label={t("Close", "关闭")} onClick={onClose} />
      </header>
      <div className="stack">{children}</div>
      {footer && <footer>{footer}</footer>}
    </dialog>
  );
}
