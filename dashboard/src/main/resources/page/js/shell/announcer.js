import { html } from "../core/html.js";
import { shortName } from "../core/names.js";
import { state } from "../core/state.js";

/** Tells a screen reader of each change of a breaker, which others see out of the corner of an eye. */
export function announcer() {
  const last = state.events.findLast(({ type }) => type.startsWith("BREAKER"));
  const fresh = last && last.time > state.now - 5000;
  return html`<div class="unseen" role="status">
    ${fresh ? `${shortName(last.target ?? "")}: ${last.message}` : ""}
  </div>`;
}
