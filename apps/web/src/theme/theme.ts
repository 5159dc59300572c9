import { createContext, useEffect, useLayoutEffect, useState } from "react";
import { remember, remembered } from "../shell/browser-storage.ts";

export type Theme = "light" | "dark";

/** Charts paint on a canvas, which a style sheet cannot reach: they repaint when this changes. */
export const ThemeContext = createContext<Theme>("light");

const KEY = "lancegc.theme";
const systemDark = () => matchMedia("(prefers-color-scheme: dark)");

/** Follows the system until the reader chooses otherwise. Choosing the system's theme follows it again. */
export function useThemeChoice(): [Theme, () => void] {
  const [system, setSystem] = useState<Theme>(() => (systemDark().matches ? "dark" : "light"));
  const [chosen, setChosen] = useState(() => remembered("localStorage", KEY));
  const theme = chosen === "light" || chosen === "dark" ? chosen : system;

  useEffect(() => {
    const query = systemDark();
    const follow = () => setSystem(query.matches ? "dark" : "light");
    query.addEventListener("change", follow);
    return () => query.removeEventListener("change", follow);
  }, []);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);

  const toggle = () => {
    const other = theme === "dark" ? "light" : "dark";
    const next = other === system ? null : other;
    remember("localStorage", KEY, next);
    setChosen(next);
  };
  return [theme, toggle];
}
