/** An operator's three questions, in order: what hurts, because of what, and what has been changed. */

import { count, plural, words } from "../core/format.js";
import { html } from "../core/html.js";
import { inForce } from "../core/in-force.js";
import { linkTo } from "../core/route.js";
import { state } from "../core/state.js";
import { briefEventList } from "../parts/event-list.js";
import { changeList } from "../switches/change-list.js";
import { entries, entryList } from "./entries.js";
import { why } from "./why.js";

const FEW = 4;

/**
 * @param {string} title
 * @param {unknown} answer in a few words, beside the title
 * @param {unknown} body
 */
function question(title, answer, body) {
  return html`<section aria-label=${title}>
    <div class="row triage-head">
      <h2 class="grow">${title}</h2>
      ${answer}
    </div>
    <div class="triage-body" tabindex="0" role="group" aria-label="${title}: details">${body}</div>
  </section>`;
}

/**
 * @param {string} text
 * @param {string | false} [tone]
 */
const verdict = (text, tone) =>
  html`<span class="small ${tone ? `${tone} toned` : "faint"}">${text}</span>`;

function changed() {
  const changes = inForce();
  const latest = state.events.slice(-FEW).reverse();
  if (changes.length > 0) {
    return question(
      "Changed",
      verdict(`${count(changes.length)} not as deployed`, "fault"),
      changeList(changes, { brief: true }),
    );
  }
  return question(
    "Changed",
    html`<a class="button compact quiet" href=${linkTo({ view: "activity" })}>All activity</a>`,
    html`<p class="faint">No change is in force.${latest.length > 0 ? " Lately:" : ""}</p>
      ${latest.length > 0 ? briefEventList(latest) : ""}`,
  );
}

export function triage() {
  const found = entries();
  const { one, many, targets, hurting } = found;
  const share = `${hurting.length > 0 ? count(hurting.length) : "None"} of ${plural(targets.length, one, many)} hurting`;
  return html`<div class="card triage">
    ${question(words(many), targets.length > 0 ? verdict(share, hurting.length > 0 && "bad") : "", entryList(found))}
    ${question("Why?", state.insights.length > 1 ? verdict(plural(state.insights.length, "reason")) : "", why())}
    ${changed()}
  </div>`;
}
