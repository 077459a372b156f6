import { type ComponentProps, type ReactNode, useEffect } from "react";
import "./surfaces.css";

export type Tone = "neutral" | "good" | "warning" | "bad" | "info";

interface PageProps {
  title: string;
  /** Under the title. */
  note?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Tallyhouse`;
  }, [title]);
}

export function Page({ title, note, actions, children }: PageProps) {
  useTitle(title);
  return (
    <div className="page stack">
      <header>
        <div className="grow">
          <h1>{title}</h1>
          {note && <div className="quiet">{note}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

interface CardProps extends Omit<ComponentProps<"section">, "title"> {
  title?: ReactNode;
  actions?: ReactNode;
}

export function Card({ title, actions, children, className = "", ...rest }: CardProps) {
  return (
    <section className={`card ${className}`} {...rest}>
      {(title || actions) && (
        <header>
          {title && <h2>{title}</h2>}
          {actions}
        </header>
      )}
      {children}
    </section>
  );
}

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className="badge" data-tone={tone}>
      {children}
    </span>
  );
}

export function Code({ children }: { children: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take the keyboard.
    <pre className="code" tabIndex={0}>
      {children}
    </pre>
  );
}

/** Names and values. A fact without a value is left out. */
export function Facts({ facts }: { facts: readonly [name: string, value: ReactNode][] }) {
  const known = facts.filter(([, value]) => value || value === 0);
  return (
    <dl className="facts">
      {known.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
