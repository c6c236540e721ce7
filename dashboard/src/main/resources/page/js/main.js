/** Draws the page, and follows the keys and links that belong to no one view. */

import { render } from "./core/html.js";
import { drawWith, redraw } from "./core/redraw.js";
import { state } from "./core/state.js";
import { theme } from "./core/theme.js";
import { keepingFocus } from "./shell/focus.js";
import { focusView, page, title } from "./shell/page.js";
import { loadViews } from "./shell/views.js";

addEventListener("hashchange", () => {
  document.querySelector("dialog")?.close();
  document.getElementById("in-force")?.hidePopover();
  redraw();
  scrollTo(0, 0);
  focusView();
});

addEventListener("keydown", (event) => {
  const typing =
    event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
  const search = document.querySelector(/** @type {"input"} */ ("input[type=search]"));
  if (event.key === "/" && search && !typing) {
    event.preventDefault();
    search.focus();
  }
});

drawWith(() => {
  document.documentElement.dataset.theme = theme();
  keepingFocus(() => render(page(), document.body));
  document.title = title();
  if (state.status) setTimeout(loadViews);
});
