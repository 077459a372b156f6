import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Tone } from "./surfaces.js";
import "./tallies.css";

export interface Tally {
  name: string;
  value: ReactNode;
  note?: ReactNode;
  tone?: Tone | undefined;
  href?: string | undefined;
}

/** A few counts side by side. */
export function Tallies({ label, tallies }: { label: string; tallies: readonly Tally[] }) {
  return (
    <ul className="tallies" aria-label={label}>
      {tallies.map(({ name, value, note, tone, href }) => (
        <li key={name} data-tone={tone}>
          {href ? <Link href={href}>{name}</Link> : <span>{name}</span>}
          <strong>{value}</strong>
          {note && <span>{note}</span>}
        </li>
      ))}
    </ul>
  );
}
