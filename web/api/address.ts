// The whole view is in the address, so that it can be sent to a colleague.
import { useMemo } from "react";
import { useLocation, useSearch } from "wouter";
import { type Parameters, withParameters } from "./client.js";

export interface Address {
  get(name: string): string | undefined;
  all(name: string): string[];
  /** Keeps the other parameters. `undefined` removes one. */
  set(changes: Parameters, options?: { replace?: boolean }): void;
}

export function useAddress(): Address {
  const [, navigate] = useLocation();
  const changed = useSearch();
  // The router's copy has lost its escapes.
  const search = useMemo(() => new URLSearchParams(location.search), [changed]);
  return {
    get: (name) => search.get(name) ?? undefined,
    all: (name) => search.getAll(name),
    set(changes, options) {
      const current = new URLSearchParams(location.search);
      const kept = [...current.keys()].map((name) => [name, current.getAll(name)]);
      const address = withParameters(location.pathname, {
        ...Object.fromEntries(kept),
        ...changes,
      });
      navigate(`~${address}`, options);
    },
  };
}
