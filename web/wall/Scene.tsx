// The picture of a floor. All that it shows is also on its signs, as text.
import { Belt, type BeltFigure } from "./Belt.js";
import type { Dock } from "./docks.js";
import { areaIn, BAY_LENGTH, type Bay, isInFront, PLATFORM_HEIGHT, type Plan } from "./plan.js";
import { around, Box, depthOf, Flat } from "./solids.js";
import { cartonsFor, Truck } from "./Truck.js";
import "./scene.css";

const DOOR_TOP = PLATFORM_HEIGHT + 22;
const TILES = 8;

interface Berth {
  bay: Bay;
  dock: Dock;
}

function Platform({ edge }: { edge: number }) {
  const whole = around(0, 2 * edge);
  const seams = Array.from({ length: TILES - 1 }, (_, at) => edge * ((2 * (at + 1)) / TILES - 1));
  const aisle = around(0, 2 * edge - 32);
  return (
    <>
      <Box x={whole} y={whole} z={[0, PLATFORM_HEIGHT]} look="platform" />
      {seams.map((at) => (
        <g key={at}>
          <Flat x={around(at, 0.4)} y={whole} z={PLATFORM_HEIGHT} look="seam" />
          <Flat x={whole} y={around(at, 0.4)} z={PLATFORM_HEIGHT} look="seam" />
        </g>
      ))}
      <Flat x={aisle} y={aisle} z={PLATFORM_HEIGHT} look="aisle" />
    </>
  );
}

/** Only the far docks have a frame. Near ones would hide the belts. */
function Door({ bay }: { bay: Bay }) {
  const post = (across: number) => areaIn(bay, [-2, 0], around(across, 2));
  return (
    <>
      <Flat {...areaIn(bay, [-11, 0], around(0, 24))} z={PLATFORM_HEIGHT} look="plate" />
      {!isInFront(bay) && (
        <>
          <Box {...post(-13)} z={[PLATFORM_HEIGHT, DOOR_TOP]} look="post" />
          <Box {...post(13)} z={[PLATFORM_HEIGHT, DOOR_TOP]} look="post" />
          <Box
            {...areaIn(bay, [-2, 0], around(0, 28))}
            z={[DOOR_TOP, DOOR_TOP + 3]}
            look="lintel"
          />
        </>
      )}
    </>
  );
}

/** A vehicle that has left stays in the drawing, unseen, so that it can be seen to drive off. */
function vehicleAt({ bay, dock }: Berth) {
  return (
    <g key={dock.name} data-state={dock.state} data-truck={dock.name}>
      <Truck bay={bay} cartons={cartonsFor(dock.share ?? 0)} />
    </g>
  );
}

interface SceneProps {
  plan: Plan;
  docks: readonly Dock[];
  belts: readonly BeltFigure[];
}

export function Scene({ plan, docks, belts }: SceneProps) {
  const { left, top, width, height } = plan.frame;
  const depth = ({ bay }: Berth) => depthOf(areaIn(bay, [0, 0], [0, 0]));
  const berths = plan.bays
    .flatMap((bay, at) => (docks[at] ? [{ bay, dock: docks[at] }] : []))
    .toSorted((one, other) => depth(one) - depth(other));
  return (
    <svg className="scene" viewBox={`${left} ${top} ${width} ${height}`} aria-hidden>
      {berths.map(({ bay, dock }) => (
        <g key={dock.name} data-state={dock.state}>
          <Flat {...areaIn(bay, [0, BAY_LENGTH], around(0, 30))} look="bay" />
        </g>
      ))}
      {berths.filter(({ bay }) => !isInFront(bay)).map(vehicleAt)}
      <Platform edge={plan.edge} />
      {berths.map(({ bay, dock }) => (
        <g key={dock.name} data-state={dock.state}>
          <Door bay={bay} />
        </g>
      ))}
      {belts.map(({ name, figure }, at) => {
        const area = plan.belts[at];
        return area && <Belt key={name} area={area} figure={figure} />;
      })}
      {berths.filter(({ bay }) => isInFront(bay)).map(vehicleAt)}
    </svg>
  );
}
