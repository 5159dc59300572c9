import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Notice } from "./notice.tsx";

interface LoadedProps<T> {
  query: UseQueryResult<T>;
  /** Completes "Loading …" and "Could not load …". */
  what: string;
  /** Held open while loading, so that the page does not jump. */
  height?: number;
  children: (data: T) => ReactNode;
}

/** The loading and error states of a query. What was loaded stays up when a refresh fails. */
export function Loaded<T>({ query, what, height = 160, children }: LoadedProps<T>) {
  if (query.data !== undefined) return children(query.data);
  if (query.error) {
    const retry = (
      <button className="button" onClick={() => void query.refetch()}>
        Try again
      </button>
    );
    return (
      <Notice tone="bad" title={`Could not load ${what}`} action={retry}>
        {query.error.message}
      </Notice>
    );
  }
  return (
    <div className="skeleton" style={{ height }} role="status">
      <span className="unseen">Loading {what}</span>
    </div>
  );
}
