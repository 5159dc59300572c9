import type { ServerEvent } from "@lancegc/api/contract";
import type { QueryClient } from "@tanstack/react-query";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { useEffect, useState, useSyncExternalStore } from "react";
import type { Client } from "./client.ts";
import { useSession } from "./session.ts";

export type Connection = "connecting" | "live" | "lost";

const REFRESH_MS = 1500;
/** The list of a thousand tables is large, and is reloaded every ten seconds at most. */
const PAUSE_PER_TABLE_MS = 10;
const RECONNECT_MS = 2000;

// Through fetch, because EventSource cannot send the token.
async function listen(api: Client, signal: AbortSignal, onEvent: (event: ServerEvent) => void) {
  const { body } = await api.events.$get({}, { init: { signal } });
  const reader = body
    ?.pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .getReader();
  for (let next = await reader?.read(); next && !next.done; next = await reader?.read()) {
    if (next.value.data) onEvent(JSON.parse(next.value.data) as ServerEvent);
  }
}

/** Collects what has changed, because a thousand tables send events faster than a page should reload. */
function batchedRefresh(queries: QueryClient) {
  const changed = new Map<string, string[]>();
  let fleetDueMs = 0;
  const timer = setInterval(() => {
    for (const [name, queryKey] of changed) {
      if (name === "fleet" && Date.now() < fleetDueMs) continue;
      // An answer already on its way may predate the change: ask again once it is here.
      if (queries.isFetching({ queryKey }) > 0) continue;
      changed.delete(name);
      if (name === "fleet") {
        const tableCount =
          queries.getQueryData<{ tables: unknown[] }>(["fleet", "tables"])?.tables.length ?? 0;
        fleetDueMs = Date.now() + tableCount * PAUSE_PER_TABLE_MS;
      }
      void queries.invalidateQueries({ queryKey });
    }
  }, REFRESH_MS);
  return { mark: (...key: string[]) => changed.set(key.join("/"), key), stop: () => clearInterval(timer) };
}

function onVisibilityChange(notify: () => void) {
  document.addEventListener("visibilitychange", notify);
  return () => document.removeEventListener("visibilitychange", notify);
}

/** Keeps every query current for as long as the page is in view. */
export function useLiveUpdates(enabled: boolean): Connection {
  const { api, queries } = useSession();
  const [connection, setConnection] = useState<Connection>("connecting");
  // A browser allows six connections to one server, which streams in background tabs would use up.
  const visible = useSyncExternalStore(onVisibilityChange, () => !document.hidden);

  useEffect(() => {
    if (!enabled || !visible) return;
    const stop = new AbortController();
    const refresh = batchedRefresh(queries);
    const onEvent = (event: ServerEvent) => {
      if (event.type === "ready") {
        setConnection("live");
        for (const key of ["server", "policies", "fleet", "table", "runs"]) refresh.mark(key);
      } else if (event.type === "run") {
        refresh.mark("runs");
        if (event.run.status !== "running") refresh.mark("table", event.run.tableId);
      } else {
        refresh.mark("fleet");
        refresh.mark("table", event.tableId);
      }
    };
    void (async () => {
      while (!stop.signal.aborted) {
        await listen(api, stop.signal, onEvent).catch(() => undefined);
        if (stop.signal.aborted) return;
        setConnection("lost");
        // A server that restarted may have a new token, which this finds out.
        refresh.mark("server");
        await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
      }
    })();
    return () => {
      stop.abort();
      refresh.stop();
    };
  }, [api, queries, enabled, visible]);
  return connection;
}
