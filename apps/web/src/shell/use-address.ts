import { useLocation, useNavigate } from "react-router";

type Changes = Record<string, string | number | null | undefined>;

/** The view's state, kept in the address so that a link or a reload shows the same thing. */
export function useAddress(): [URLSearchParams, (changes: Changes) => void] {
  const { search } = useLocation();
  const navigate = useNavigate();
  const change = (changes: Changes) => {
    // From the address itself: `search` is one render behind when two changes come together.
    const next = new URLSearchParams(location.hash.split("?")[1]);
    for (const [key, value] of Object.entries(changes)) {
      if (value === null || value === undefined || value === "") next.delete(key);
      else next.set(key, String(value));
    }
    void navigate({ search: next.toString() }, { replace: true });
  };
  return [new URLSearchParams(search), change];
}
