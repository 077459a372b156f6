import { QueryClientProvider } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { createQueryClient } from "../api/hooks.js";
import { ConnectionContext, useLive } from "../api/live.js";
import { keepToken, useToken } from "../api/session.js";
import { SiteContext, useSiteQuery } from "../api/site.js";
import { Button } from "../design/controls.js";
import { Failure, Loading } from "../design/states.js";
import { t } from "../language/language.js";
import { briefly, formatNumber } from "../language/numbers.js";
import { formatDays } from "../language/times.js";
import { Routes } from "./Routes.js";
import { Entrance, SignIn } from "./SignIn.js";

export function App() {
  const token = useToken();
  // Nothing that one person read is left for the next.
  return <Session key={token} isSignedIn={token !== null} />;
}

function Session({ isSignedIn }: { isSignedIn: boolean }) {
  const [client] = useState(createQueryClient);
  return (
    <QueryClientProvider client={client}>
      {isSignedIn ? <SignedIn /> : <SignIn />}
    </QueryClientProvider>
  );
}

/** A phone takes a while to load the locale's data, which it can do while it waits for the server. */
function loadFormats(): void {
  formatDays("2000-01-01", "2000-01-02");
  formatNumber(1, briefly(1e6));
}

function SignedIn() {
  const { data: site, error, refetch } = useSiteQuery();
  useEffect(() => void setTimeout(loadFormats), []);
  const connection = useLive();
  if (site) {
    return (
      <SiteContext value={site}>
        <ConnectionContext value={connection}>
          <Routes />
        </ConnectionContext>
      </SiteContext>
    );
  }
  return (
    <Entrance>
      {error ? <Failure error={error} onRetry={() => refetch()} /> : <Loading height={40} />}
      {error && <Button onClick={() => keepToken(null)}>{t("Sign out", "退出登录")}</Button>}
    </Entrance>
  );
}
