import { render } from "./core/html.js";
import { drawWith, redraw } from "./core/redraw.js";
import { state } from "./core/state.js";
import { connect, followChoice } from "./core/stream.js";
import { theme } from "./core/theme.js";
import { shareTokenBetweenTabs, takeTokenFromLink } from "./core/token.js";
import { focusView, page, title } from "./shell/page.js";

addEventListener("hashchange", () => {
  if (takeTokenFromLink()) connect();
  document.querySelector("dialog")?.close();
  followChoice();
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

document.addEventListener("visibilitychange", connect);

takeTokenFromLink();
shareTokenBetweenTabs(() => state.status !== null && state.connection !== "locked", connect);
connect();
drawWith(() => {
  document.documentElement.dataset.theme = theme();
  render(page(), document.body);
  document.title = title();
});
