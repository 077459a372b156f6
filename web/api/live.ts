// Listens for publishes, and reads what is shown again after each.
import { type QueryClient, useQueryClient } from "@tanstack/react-query";
import { createContext, useEffect, useState } from "react";
import { send } from "./client.js";
import { isCatalog } from "./site.js";

export type Connection = "connecting" | "live" | "lost";

export const ConnectionContext = createContext<Connection>("connecting");

/** Between two rounds of reading, so that a stream does not keep the page busy. */
const REST_MILLISECONDS = 2000;
const RECONNECT_MILLISECONDS = 2000;
/** The server says something every 15 s. A pulled cable brings no error, only silence. */
const SILENCE_MILLISECONDS = 40_000;

const pause = (milliseconds: number) => new Promise((wake) => setTimeout(wake, milliseconds));

/** Publishes that come during a round lead to one more. */
function createRefresher(client: QueryClient): () => Promise<void> {
  let [isWanted, isBusy] = [false, false];
  return async () => {
    isWanted = true;
    if (isBusy) {
      return;
    }
    isBusy = true;
    while (isWanted) {
      // A read that is under way may be from before the publish.
      isWanted = client.isFetching() > 0;
      await client.invalidateQueries(
        { predicate: (query) => !isCatalog(query) },
        { cancelRefetch: false },
      );
      await pause(REST_MILLISECONDS);
    }
    isBusy = false;
  };
}

/** Until the connection ends. `EventSource` cannot send a token. */
async function listen(signal: AbortSignal, onPublish: () => void): Promise<void> {
  const silence = new AbortController();
  const abort = () => silence.abort();
  let timer = setTimeout(abort, SILENCE_MILLISECONDS);
  signal.addEventListener("abort", abort);
  try {
    const { body } = await send("/events", { signal: silence.signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
      clearTimeout(timer);
      timer = setTimeout(abort, SILENCE_MILLISECONDS);
      // All but the heartbeat, a lone colon, is part of a publish.
      if (/[^:\s]/.test(read.value)) {
        onPublish();
      }
    }
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}

function useIsVisible(): boolean {
  const [isVisible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const update = () => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", update);
    return () => document.removeEventListener("visibilitychange", update);
  }, []);
  return isVisible;
}

/** A hidden tab lets go, since a browser has only six connections to a server for all its tabs. */
export function useLive(): Connection {
  const client = useQueryClient();
  const isVisible = useIsVisible();
  const [connection, setConnection] = useState<Connection>("connecting");
  useEffect(() => {
    const leaving = new AbortController();
    const refresh = createRefresher(client);
    // The first event only says how things stand, which a page that has just been shown is reading.
    let isNews = false;
    function onPublish(): void {
      setConnection("live");
      if (isNews) {
        void refresh();
      }
      isNews = true;
    }
    async function keepListening(): Promise<void> {
      while (isVisible && !leaving.signal.aborted) {
        await listen(leaving.signal, onPublish).catch(() => {});
        isNews = true;
        if (!leaving.signal.aborted) {
          setConnection("lost");
          await pause(RECONNECT_MILLISECONDS);
        }
      }
    }
    void keepListening();
    return () => leaving.abort();
  }, [client, isVisible]);
  return connection;
}
