import { QueryClient } from "@tanstack/react-query";
import { createContext, use } from "react";
import { remember, remembered } from "../shell/browser-storage.ts";
import { createClient, hasStatus, type Client } from "./client.ts";

export interface Session {
  api: Client;
  queries: QueryClient;
  hasToken(): boolean;
  setToken(token: string | null): void;
}

/** Whether it can go into a header. `fetch` throws on anything else, which would look like a dead server. */
export const isTokenLike = (text: string) => /^[\x20-\x7e]+$/.test(text);

export function createSession(): Session {
  // For this tab only: the token permits deleting, and a later server on this port has no right to it.
  const key = `lancegc.token:${location.pathname}`;
  let token = remembered("sessionStorage", key);
  const queries = new QueryClient({
    defaultOptions: {
      // "always": a server on loopback answers while the browser believes that it is offline.
      queries: {
        networkMode: "always",
        staleTime: 1000,
        retry: (count, error) => count < 1 && hasStatus(error, 0),
      },
      mutations: { networkMode: "always" },
    },
  });
  const setToken = (next: string | null) => {
    token = next;
    remember("sessionStorage", key, next);
    void queries.resetQueries();
  };

  // Takes the token out of the address, so that it stays out of bookmarks and of links that are passed on.
  const adoptLinkedToken = () => {
    if (!location.hash.startsWith("#token=")) return;
    const linked = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token") ?? "";
    history.replaceState(null, "", "#/");
    if (isTokenLike(linked)) setToken(linked);
  };
  adoptLinkedToken();
  // A link pasted into this tab changes only the fragment. This listener runs before the router's.
  addEventListener("popstate", adoptLinkedToken);

  return { api: createClient(() => token), queries, hasToken: () => token !== null, setToken };
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error("There is no session above this component.");
  return session;
}
