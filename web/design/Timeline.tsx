import { Link } from "wouter";
import type { Tone } from "./surfaces.js";
import "./timeline.css";

export interface Span {
  /** Shares of the axis, from 0 to 1. */
  from: number;
  to: number;
  tone: Tone;
  title: string;
  href?: string | undefined;
}

export interface Lane {
  name: string;
  href?: string | undefined;
  note: string;
  spans: readonly Span[];
}

interface TimelineProps {
  label: string;
  lanes: readonly Lane[];
  /** The axis's text at a share of its length. */
  markAt(share: number): string;
}

const MARKS = [0, 0.5, 1];

function Bar({ from, to, tone, title, href }: Span) {
  const style = { left: `${from * 100}%`, width: `${(to - from) * 100}%` };
  // Bars are too small and too many for the keyboard. Whoever shows links lists them as well.
  return href ? (
    <Link href={href} data-tone={tone} style={style} title={title} tabIndex={-1} />
  ) : (
    <span data-tone={tone} style={style} title={title} />
  );
}

/** Stretches of time, in lanes above one axis. */
export function Timeline({ label, lanes, markAt }: TimelineProps) {
  // biome-ignore-start lint/suspicious/noArrayIndexKey: lanes and bars may be alike.
  // biome-ignore-start lint/a11y/noNoninteractiveTabindex: what scrolls must take the keyboard.
  return (
    <section className="timeline" aria-label={label} tabIndex={0}>
      <ol>
        {lanes.map(({ name, href, note, spans }, line) => (
          <li key={line}>
            <span className="clipped" title={name}>
              {href ? <Link href={href}>{name}</Link> : name}
            </span>
            <span className="track" aria-hidden>
              {spans.map((span, at) => (
                <Bar key={at} {...span} />
              ))}
            </span>
            <span className="quiet">{note}</span>
          </li>
        ))}
      </ol>
      <div className="marks" aria-hidden>
        <div>
          {MARKS.map((share) => (
            <span key={share}>{markAt(share)}</span>
          ))}
        </div>
      </div>
    </section>
  );
  // biome-ignore-end lint/a11y/noNoninteractiveTabindex: what scrolls must take the keyboard.
  // biome-ignore-end lint/suspicious/noArrayIndexKey: lanes and bars may be alike.
}
