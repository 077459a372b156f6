// An opened number is part of the address, like the rest of the view.
import { lazy, Suspense } from "react";
import type { TileQuestion } from "../../src/boards/question.js";
import { type Address, useAddress } from "../api/address.js";
import { useSite } from "../api/site.js";
import { filterTexts } from "../boards/view.js";

const NumberPanel = lazy(() => import("./NumberPanel.js"));

export function openNumber(address: Address, metric: string, question: TileQuestion): void {
  const { from, to } = question.period;
  address.set({
    number: metric,
    during: from ? `${from}..${to}` : "all",
    against: question.compare,
    at: filterTexts(question.where),
    split: undefined,
  });
}

export function closeNumber(address: Address): void {
  const keys = ["number", "during", "against", "at", "split", "part", "rows0", "order0"];
  address.set(Object.fromEntries(keys.map((key) => [key, undefined])));
}

/** `preferred` are the dimensions that a breakdown offers first. */
export function OpenNumber({ preferred }: { preferred: readonly string[] }) {
  const metric = useSite().metrics.get(useAddress().get("number") ?? "");
  return <Suspense>{metric && <NumberPanel metric={metric} preferred={preferred} />}</Suspense>;
}
