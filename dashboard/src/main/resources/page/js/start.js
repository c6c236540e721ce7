/** Asks for the first figures while the browser is still fetching the modules that draw them. */

import { state } from "./core/state.js";
import { connect, followChoice } from "./core/stream.js";
import { shareTokenBetweenTabs, takeTokenFromLink } from "./core/token.js";

addEventListener("hashchange", () => {
  if (takeTokenFromLink()) connect();
  followChoice();
});

document.addEventListener("visibilitychange", connect);

takeTokenFromLink();
shareTokenBetweenTabs(() => state.connection === "locked", connect);
connect();
