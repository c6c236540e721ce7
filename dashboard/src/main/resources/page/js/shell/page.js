/** The frame around every view. */

import { activity } from "../activity/activity.js";
import { html, keyed } from "../core/html.js";
import { shortName } from "../core/names.js";
import { param } from "../core/route.js";
import { state } from "../core/state.js";
import { detail } from "../detail/detail.js";
import { drills } from "../drills/drills.js";
import { instances } from "../fleet/instances.js";
import { overview } from "../overview/overview.js";
import { empty } from "../parts/notice.js";
import { toasts } from "../parts/toasts.js";
import { switchPanel } from "../switches/switch-panel.js";
import { wiring } from "../wiring/wiring.js";
import { announcer } from "./announcer.js";
import { connectionBanner, faultBanner } from "./banners.js";
import { signIn } from "./sign-in.js";
import { topBar } from "./top-bar.js";

/** @typedef {{ id: string, label: string, draw: () => unknown }} View */

/** @returns {View[]} */
const views = () => [
  { id: "", label: "Overview", draw: overview },
  { id: "wiring", label: "Wiring", draw: wiring },
  { id: "switches", label: "Switches", draw: switchPanel },
  { id: "drills", label: "Drills", draw: drills },
  { id: "activity", label: "Activity", draw: activity },
  ...(state.session.fleet ? [{ id: "instances", label: "Instances", draw: instances }] : []),
];

/** @returns {View} */
function currentView() {
  const target = param("target");
  if (target)
    return { id: `target ${target}`, label: shortName(target), draw: () => detail(target) };
  return views().find(({ id }) => id === param("view")) ?? views()[0];
}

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
      ${topBar(views(), view)} ${connectionBanner()} ${faultBanner()}
    </header>
    <main tabindex="-1" class="stack ${state.connection}">
      ${state.status ? keyed(view.id, view.draw()) : waiting()}
    </main>
    ${toasts()} ${announcer()}
  `;
}
