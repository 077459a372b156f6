export { type Agenda, createAgenda } from "./agenda.js";
export { CITIES, type City, kilometresBetween } from "./cities.js";
export { type Delivery, playDeliveries } from "./deliveries.js";
export { unreadableAmount, unreadableTime, withValue } from "./dirt.js";
export { scatteredNumber } from "./numbering.js";
export { DAY, HOUR, MINUTE, midnightBefore, nextOnTimetable, type Period } from "./period.js";
export { createRandom, type Random, weighted } from "./random.js";
export { createRhythm, type Habits } from "./rhythm.js";
export { runSimulator } from "./run.js";
export type {
  RowOf,
  Run,
  SimulateOptions,
  Simulation,
  Simulator,
  Written,
} from "./simulator.js";
export { sourcesOf, tagOf } from "./staging.js";
