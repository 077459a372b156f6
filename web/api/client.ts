import type { Warning } from "../../src/metrics/whole-periods.js";
import type { Column } from "../../src/sql/types.js";
import type { Problem } from "../../src/support/problem.js";
import { t } from "../language/language.js";
import { currentToken, keepToken } from "./session.js";

export type Cell = string | number | boolean | null;
export type Row = Record<string, Cell>;

/** What every route that gives rows answers. */
export interface Rows<Item = Row> {
  columns: Column[];
  rows: Item[];
  more: boolean;
  warnings: Warning[];
  clock?: string;
}

type Value = string | number | boolean;
export type Parameters = Record<string, Value | readonly Value[] | undefined>;

export class ApiError extends Error {
  /** 0 if the server was not reached. */
  readonly status: number;
  readonly problems: Problem[];

  constructor(status: number, problems: Problem[]) {
    super(problems.map(({ cause }) => cause).join(" "));
    this.status = status;
    this.problems = problems;
  }
}

const UNREACHED = {
  cause: t("The server cannot be reached.", "无法连接服务器。"),
  remedy: t("Check your connection, and try again.", "请检查网络后重试。"),
};

export function withParameters(path: string, parameters: Parameters = {}): string {
  const search = new URLSearchParams();
  for (const [name, values] of Object.entries(parameters)) {
    for (const value of [values ?? []].flat()) {
      search.append(name, String(value));
    }
  }
  const text = search.toString();
  return text === "" ? path : `${path}?${text}`;
}

export interface Sending {
  method?: "GET" | "POST" | "PUT" | "DELETE";
  /** A file goes as it is, and anything else as JSON. */
  body?: Blob | object | undefined;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** Throws an `ApiError` unless the server agrees. */
export async function send(path: string, { body, ...sending }: Sending = {}): Promise<Response> {
  const token = currentToken();
  const isJson = body !== undefined && !(body instanceof Blob);
  const response = await fetch(`/api/v1${path}`, {
    ...sending,
    body: isJson ? JSON.stringify(body) : body,
    headers: {
      ...(token ? { authorization: `Bearer ${token}` } : {}),
      ...(isJson ? { "content-type": "application/json" } : {}),
      ...sending.headers,
    },
  }).catch((error: unknown) => {
    throw sending.signal?.aborted ? error : new ApiError(0, [UNREACHED]);
  });
  if (response.ok) {
    return response;
  }
  // A wrong current password is refused in the same way, but ends no session.
  if (response.status === 401 && token === currentToken() && path !== "/me/password") {
    keepToken(null, { hasLapsed: token !== null });
  }
  // A proxy in front of a stopped server answers with a page of its own.
  const answer: { problems?: Problem[] } = await response.json().catch(() => ({}));
  throw new ApiError(response.status, answer.problems ?? [UNREACHED]);
}

export async function call<Answer>(path: string, sending?: Sending): Promise<Answer> {
  return (await send(path, sending)).json();
}

export function saveFile(content: Blob, name: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** A plain link would not carry the token. */
export async function download(path: string, name: string, sending?: Sending): Promise<void> {
  saveFile(await (await send(path, sending)).blob(), name);
}
