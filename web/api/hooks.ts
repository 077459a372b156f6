import {
  QueryClient,
  type UseQueryOptions,
  useMutation,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import { ApiError, call, type Parameters, withParameters } from "./client.js";

function isPassing(error: Error): boolean {
  return error instanceof ApiError && [0, 502, 503].includes(error.status);
}

export function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      // A server on the same machine or network can be reached without the internet.
      queries: {
        networkMode: "always",
        retry: (failures, error) => failures < 2 && isPassing(error),
      },
      mutations: { networkMode: "always" },
    },
  });
}

export type Options<Answer> = Omit<UseQueryOptions<Answer>, "queryKey" | "queryFn">;

export function queryOf<Answer>(path: string, parameters: Parameters = {}) {
  return {
    queryKey: [path, parameters],
    queryFn: ({ signal }: { signal: AbortSignal }) =>
      call<Answer>(withParameters(path, parameters), { signal }),
  };
}

/** Reads a route. It is read again after each publish. */
export function useApi<Answer>(path: string, parameters?: Parameters, options?: Options<Answer>) {
  return useQuery<Answer>({ ...queryOf<Answer>(path, parameters), ...options });
}

/** Changes something, and then reads all that is shown again. */
export function useAction<Input = void, Outcome = unknown>(
  act: (input: Input) => Promise<Outcome>,
) {
  const client = useQueryClient();
  return useMutation({ mutationFn: act, onSuccess: () => client.invalidateQueries() });
}
