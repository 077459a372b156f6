import type { Reader } from "./engine.js";

type Method = (...args: never[]) => Promise<unknown>;

export type Interceptor = (call: () => Promise<unknown>, name: string) => Promise<unknown>;

/** The same reader or writer, whose every call goes through `around`. So does each piece of a stream. */
export function intercepted<Session extends Reader>(
  session: Session,
  around: Interceptor,
): Session {
  const methods = Object.entries(session)
    .filter((entry): entry is [string, Method] => typeof entry[1] === "function")
    .map(([name, method]) => [name, (...args: never[]) => around(() => method(...args), name)]);

  function stream(sql: string) {
    const pieces = session.stream(sql)[Symbol.asyncIterator]();
    const next = () => around(() => pieces.next(), "stream");
    return { [Symbol.asyncIterator]: () => ({ next, return: pieces.return?.bind(pieces) }) };
  }
  return { ...session, ...Object.fromEntries(methods), stream };
}
