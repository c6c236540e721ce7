/** Light or dark: the system's choice until the user makes one. */

import { redraw } from "./redraw.js";

const KEY = "fusebox.theme";
const systemDark = matchMedia("(prefers-color-scheme: dark)");

export const theme = () => localStorage.getItem(KEY) ?? (systemDark.matches ? "dark" : "light");

export const otherTheme = () => (theme() === "dark" ? "light" : "dark");

export function toggleTheme() {
  localStorage.setItem(KEY, otherTheme());
  redraw();
}

systemDark.addEventListener("change", redraw);
