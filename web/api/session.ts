// The token of whoever is signed in. It travels in a header, so no other site can make use of it.
import { useSyncExternalStore } from "react";

const KEY = "tallyhouse.token";

export function currentToken(): string | null {
  return localStorage.getItem(KEY);
}

let isLapsed = false;

/** Whether the server ended the last session, and not its user. */
export function hasSessionLapsed(): boolean {
  return isLapsed;
}

export function keepToken(token: string | null, { hasLapsed = false } = {}): void {
  isLapsed = hasLapsed;
  if (token === null) {
    localStorage.removeItem(KEY);
  } else {
    localStorage.setItem(KEY, token);
  }
  // The browser tells only the other tabs.
  dispatchEvent(new Event("storage"));
}

/** A link can sign in with `#token=…`, a part of the address that is never sent or logged. */
export function takeTokenFromAddress(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    history.replaceState(null, "", location.pathname + location.search);
    keepToken(token);
  }
}

function subscribe(listener: () => void): () => void {
  addEventListener("storage", listener);
  return () => removeEventListener("storage", listener);
}

export function useToken(): string | null {
  return useSyncExternalStore(subscribe, currentToken);
}
