import { stopAll, stopThese } from "../core/changes.js";
import { html } from "../core/html.js";
import { linkTo } from "../core/route.js";
import { ownHeader, sameHeader } from "../core/scope.js";
import { changeLock, state } from "../core/state.js";
import { otherTheme, toggleTheme } from "../core/theme.js";
import { instancePicker } from "../fleet/instance-picker.js";
import { button, iconButton } from "../parts/controls.js";
import { icon } from "../parts/icon.js";
import { pill } from "../parts/pill.js";
import { reported } from "../parts/toasts.js";

/** @import { View } from "./views.js" */

const CONNECTIONS = {
  connecting: ["plain", "Connecting"],
  live: ["good", "Live"],
  stale: ["warn", "Stale"],
  lost: ["bad", "Disconnected"],
  locked: ["bad", "Locked"],
};

function identity() {
  const { status, session } = state;
  if (!status) return "";
  if (session.fleet) return instancePicker(status.members);
  return html`<span
    class="identity clip"
    title="${status.name}, pid ${status.pid}, Fusebox ${status.version}"
    >${status.name.split(/[\\/]/).at(-1)} <span class="faint">pid ${status.pid}</span></span
  >`;
}

/** For a tester, who must be able to stop without ending everybody else's test. */
function stopMineButton() {
  const header = ownHeader();
  if (!header) return "";
  const changes = state.changes.filter(({ whenHeader }) => sameHeader(whenHeader, header));
  const drills = state.drills.filter(
    (drill) => drill.state === "RUNNING" && sameHeader(drill.tester, header),
  );
  return button({
    label: "Stop mine",
    lock:
      changeLock() || (changes.length + drills.length > 0 ? "" : `Nothing is held to ${header}`),
    onClick: reported("Your faults, switches and drills have ended.", () =>
      stopThese(changes, drills),
    ),
  });
}

/** It stays usable when the stream is down: that may be just when it is needed. */
function stopAllButton() {
  const armed = state.faults.length > 0 || state.drills.some((drill) => drill.state === "RUNNING");
  return html`<button
    type="button"
    class="button stop-all ${armed ? "armed" : ""}"
    title="End every fault and drill, on every instance"
    ?disabled=${!state.session.canWrite}
    @click=${reported("Every fault and drill has ended.", stopAll)}
  >
    ${icon("stop")}Stop all
  </button>`;
}

/**
 * @param {View[]} views
 * @param {View} current
 */
export function topBar(views, current) {
  const [tone, word] = CONNECTIONS[state.connection];
  return html`<div class="top-bar">
    <a class="brand" href=${linkTo({})}
      ><img src="favicon.svg" alt="" width="26" height="26" />Fusebox</a
    >
    <nav aria-label="Views">
      ${views.map(({ id, label }) => html`<a href=${linkTo({ view: id })} aria-current=${id === current.id ? "page" : "false"}>${label}</a>`)}
    </nav>
    <div class="row push tools">
      ${identity()}
      ${state.status && !state.session.canWrite ? pill({ tone: "plain", icon: "eye", label: "Read-only" }) : ""}
      <span class="connection ${tone}" role="status">${word}</span>
      ${iconButton(otherTheme() === "dark" ? "moon" : "sun", `Use the ${otherTheme()} theme`, toggleTheme)}
      ${stopMineButton()} ${stopAllButton()}
    </div>
  </div>`;
}
