import { useContext, useEffect, useState, useSyncExternalStore } from "react";
import { secondsBetween } from "../../src/support/time.js";
import { ConnectionContext } from "../api/live.js";
import { useNow } from "../boards/Freshness.js";

/** The server moves its clock each minute, unless a run holds it up. */
const BEHIND_SECONDS = 600;

export type Standing = "connecting" | "live" | "behind" | "lost";

/** Whether figures of this clock tell of the present. */
export function useStanding(clock: string): Standing {
  const connection = useContext(ConnectionContext);
  const now = useNow(20_000);
  const isBehind = secondsBetween(clock, now) > BEHIND_SECONDS;
  return connection === "live" && isBehind ? "behind" : connection;
}

const PHONE = matchMedia("(max-width: 760px)");

function watchWidth(listener: () => void): () => void {
  PHONE.addEventListener("change", listener);
  return () => PHONE.removeEventListener("change", listener);
}

export function useIsPhone(): boolean {
  return useSyncExternalStore(watchWidth, () => PHONE.matches);
}

const PAGE_MILLISECONDS = 15_000;

/** Nobody stands at a wall to turn its pages. Whoever does turn one keeps it. */
export function usePage(pages: number): [page: number, turn: () => void] {
  const [turns, setTurns] = useState(0);
  const [isHeld, setHeld] = useState(false);
  useEffect(() => {
    if (pages < 2 || isHeld) {
      return;
    }
    const timer = setInterval(() => setTurns((earlier) => earlier + 1), PAGE_MILLISECONDS);
    return () => clearInterval(timer);
  }, [pages, isHeld]);
  function turn(): void {
    setHeld(true);
    setTurns(turns + 1);
  }
  return [turns % pages, turn];
}
