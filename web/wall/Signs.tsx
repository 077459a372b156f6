// The words of a floor. They lie over the picture, or on a phone below it.
import { TriangleAlert } from "lucide-react";
import type { CSSProperties } from "react";
import { dayOf, secondsBetween } from "../../src/support/time.js";
import { t } from "../language/language.js";
import { formatNumber, NO_FIGURE } from "../language/numbers.js";
import { formatDate } from "../language/times.js";
import { type BeltFigure, beltSignOf } from "./Belt.js";
import { type Dock, localName, STATES } from "./docks.js";
import { type Frame, isOnTheRight, type Plan, signOf } from "./plan.js";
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

interface SignProps {
  dock: Dock;
  place: string | undefined;
  clock: string;
}

function Name({ dock, place }: SignProps) {
  return (
    <strong className="name clipped" title={dock.name}>
      {localName(dock.name, place)}
    </strong>
  );
}

function IdleSign(props: SignProps) {
  const left = props.dock.left && briefTime(props.dock.left, props.clock);
  return (
    <>
      <p>
        <Name {...props} /> <span className="idle">{STATES.idle}</span>
      </p>
      {left && <p className="details">{t(`Last left ${left}`, `上一班 ${left} 发车`)}</p>}
    </>
  );
}

function BusySign(props: SignProps) {
  const { state, destination, vehicle, loaded, planned } = props.dock;
  const due = props.dock.due && briefTime(props.dock.due, props.clock);
  return (
    <>
      <p>
        <Name {...props} /> <span className="unseen">{STATES[state]}</span>{" "}
        <span className="destination clipped" title={destination}>
          {destination}
        </span>{" "}
        {state === "overdue" && <TriangleAlert aria-hidden />}
        <strong className="progress">{progressOf(props.dock)}</strong>
      </p>
      <p className="details">
        <span className="clipped">{vehicle}</span>{" "}
        {due && <span className="due">{t(`due ${due}`, `${due} 发`)}</span>}{" "}
        <span className="load">
          {formatNumber(loaded)}/{planned === undefined ? NO_FIGURE : formatNumber(planned)}
        </span>
      </p>
    </>
  );
}

export function DockSigns(props: SignsProps & { docks: readonly Dock[]; clock: string }) {
  const { plan, place, docks, clock } = props;
  return (
    <ul className="dock-signs" aria-label={t("Docks", "月台")}>
      {docks.map((dock, at) => {
        const bay = plan.bays[at];
        const Words = dock.state === "idle" ? IdleSign : BusySign;
        return (
          <li
            key={dock.name}
            data-dock={dock.name}
            data-state={dock.state}
            data-side={bay && isOnTheRight(bay) ? "right" : "left"}
            style={bay && placed(plan.frame, signOf(bay, plan.detail))}
          >
            <Words dock={dock} place={place} clock={clock} />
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
