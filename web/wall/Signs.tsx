// The words of a floor. They lie over the picture, or on a phone below it.
import type { CSSProperties } from "react";
import { dayOf, secondsBetween } from "../../src/support/time.js";
import { t } from "../language/language.js";
import { formatNumber, NO_FIGURE } from "../language/numbers.js";
import { formatDate } from "../language/times.js";
import { type BeltFigure, beltSignOf } from "./Belt.js";
import { type Dock, localName, STATES } from "./docks.js";
import { type Frame, type Plan, signOf } from "./plan.js";
import type { Point } from "./solids.js";
import "./signs.css";

interface SignsProps {
  plan: Plan;
  /** The board's subject. */
  place: string | undefined;
}

/** In the picture's units, from its corner. */
function placed(frame: Frame, { left, top, ...size }: Point & Partial<Frame>): CSSProperties {
  const position = { "--left": left - frame.left, "--top": top - frame.top };
  return { ...position, "--width": size.width, "--height": size.height } as CSSProperties;
}

/** The time, or the date where the time could be taken for another day's. */
function briefTime(time: string, clock: string): string {
  const isNear = dayOf(time) === dayOf(clock) || Math.abs(secondsBetween(time, clock)) < 12 * 3600;
  return isNear ? time.slice(11, 16) : formatDate(time, { month: "short", day: "numeric" });
}

/** Rounded down, so that 100% means that nothing is missing. */
function progressOf({ loaded, planned }: Dock): string {
  if (!planned) {
    return formatNumber(loaded);
  }
  return formatNumber(Math.floor((100 * loaded) / planned) / 100, { style: "percent" });
}

function IdleSign({ dock, clock }: { dock: Dock; clock: string }) {
  const left = dock.left && briefTime(dock.left, clock);
  return (
    <>
      <span className="destination">{STATES.idle}</span>
      {left && <span className="vehicle">{t(`Last left ${left}`, `上一班 ${left} 发车`)}</span>}
    </>
  );
}

function BusySign({ dock, clock }: { dock: Dock; clock: string }) {
  const { state, destination, vehicle, due, loaded, planned } = dock;
  const dueText = due && briefTime(due, clock);
  return (
    <>
      <span className="destination" title={destination}>
        {destination}
      </span>
      <strong className="progress">{progressOf(dock)}</strong>
      <span className="vehicle">{vehicle}</span>
      <span className="load">
        {formatNumber(loaded)}/{planned === undefined ? NO_FIGURE : formatNumber(planned)}
      </span>
      <span className="due">
        {STATES[state]}
        {dueText && t(` · due ${dueText}`, ` · 计划 ${dueText} 发车`)}
      </span>
    </>
  );
}

export function DockSigns(props: SignsProps & { docks: readonly Dock[]; clock: string }) {
  const { plan, place, docks, clock } = props;
  return (
    <ul className="dock-signs" data-detail={plan.detail} aria-label={t("Docks", "月台")}>
      {docks.map((dock, at) => {
        const bay = plan.bays[at];
        const Words = dock.state === "idle" ? IdleSign : BusySign;
        return (
          <li
            key={dock.name}
            data-dock={dock.name}
            data-state={dock.state}
            data-side={bay && bay.outward.x > bay.outward.y ? "right" : "left"}
            style={bay && placed(plan.frame, signOf(bay, plan.detail))}
          >
            <strong className="name" title={dock.name}>
              {localName(dock.name, place)}
            </strong>
            <Words dock={dock} clock={clock} />
          </li>
        );
      })}
    </ul>
  );
}

export function BeltSigns(props: SignsProps & { belts: readonly BeltFigure[]; label: string }) {
  const { plan, place, belts, label } = props;
  return (
    <ul className="belt-signs" aria-label={label}>
      {belts.map(({ name, figure }, at) => {
        const area = plan.belts[at];
        return (
          <li
            key={name}
            data-belt={name}
            data-running={figure > 0}
            style={area && placed(plan.frame, beltSignOf(area))}
          >
            <span className="clipped">{localName(name, place)}</span>
            <data value={figure}>{formatNumber(figure, { maximumFractionDigits: 1 })}</data>
          </li>
        );
      })}
    </ul>
  );
}
