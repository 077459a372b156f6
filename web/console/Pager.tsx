import { useAddress } from "../api/address.js";
import { Button } from "../design/controls.js";
import { t } from "../language/language.js";

/** For a list that has its newest first. `last` is the lowest number shown, if older ones follow. */
export function Pager({ last }: { last: number | undefined }) {
  const address = useAddress();
  const isFirst = address.get("before") === undefined;
  if (isFirst && last === undefined) {
    return null;
  }
  return (
    <div className="row">
      <Button disabled={isFirst} onClick={() => address.set({ before: undefined })}>
        {t("Newest", "最新")}
      </Button>
      <Button disabled={last === undefined} onClick={() => address.set({ before: last })}>
        {t("Older", "更早")}
      </Button>
    </div>
  );
}
