import { type Parameters, withParameters } from "../api/client.js";

/** The tilde keeps the router from putting its base in front. */
export function consoleAddress(path: string, parameters?: Parameters): string {
  return withParameters(`~/console${path}`, parameters);
}

export function runAddress(id: number): string {
  return consoleAddress(`/runs/${id}`);
}

export function sourceAddress(name: string, parameters?: Parameters): string {
  return consoleAddress(`/sources/${encodeURIComponent(name)}`, parameters);
}

export function tableAddress(name: string, parameters?: Parameters): string {
  return consoleAddress(`/tables/${encodeURIComponent(name)}`, parameters);
}

/** The one of `choices` that the address names, or else the first. */
export function chosenAmong<Value extends string>(
  choices: readonly [{ value: Value }, ...{ value: Value }[]],
  given: string | undefined,
): Value {
  return (choices.find(({ value }) => value === given) ?? choices[0]).value;
}
