import { useAddress } from "../api/address.js";

/** Keeps its text in the address, where `useMatcher` finds it. */
export function Search({ label }: { label: string }) {
  const address = useAddress();
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      // Not controlled, since the address follows a moment late, which would break up Chinese input.
      defaultValue={address.get("search")}
      onChange={({ target }) =>
        address.set({ search: target.value || undefined }, { replace: true })
      }
    />
  );
}

export function useMatcher(): (...texts: (string | null | undefined)[]) => boolean {
  const sought = (useAddress().get("search") ?? "").trim().toLowerCase();
  return (...texts) => texts.join(" ").toLowerCase().includes(sought);
}
