/** The frame around every view. */

import { html, keyed } from "../core/html.js";
import { isOld, state } from "../core/state.js";
import { empty } from "../parts/notice.js";
import { toasts } from "../parts/toasts.js";
import { announcer } from "./announcer.js";
import { changeBanner, connectionBanner } from "./banners.js";
import { signIn } from "./sign-in.js";
import { topBar } from "./top-bar.js";
import { currentView, views } from "./views.js";

function waiting() {
  return html`<h1 class="unseen">Fusebox</h1>
    ${
      state.trouble
        ? empty("plug", "No figures yet", `${state.trouble} Trying again.`)
        : empty("pulse", "Connecting", "Waiting for the first figures.")
    }`;
}

export const focusView = () => document.querySelector("main")?.focus({ preventScroll: true });

export function title() {
  const alarm = state.faults.length > 0 ? "⚡ " : "";
  return alarm + [currentView().label, state.status?.name, "Fusebox"].filter(Boolean).join(" · ");
}

export function page() {
  if (state.connection === "locked") return signIn();
  const view = currentView();
  return html`
    <header>
      <button type="button" class="button skip" @click=${focusView}>Skip to the content</button>
      ${topBar(views(), view)} ${connectionBanner()} ${changeBanner()}
    </header>
    <main tabindex="-1" class="stack ${isOld() ? "old" : ""}">
      ${state.status ? keyed(view.id, view.draw()) : waiting()}
    </main>
    ${toasts()} ${announcer()}
  `;
}
