/** Finds methods that are not targets yet, so that they can be observed or given a fault. */

import { messageOf, read } from "../core/api.js";
import { set } from "../core/changes.js";
import { html, repeat } from "../core/html.js";
import { shortName } from "../core/names.js";
import { redraw } from "../core/redraw.js";
import { param } from "../core/route.js";
import { changeLock, faultLock, state } from "../core/state.js";
import { card } from "../parts/card.js";
import { button } from "../parts/controls.js";
import { inSteps } from "../parts/more.js";
import { kindTile } from "../parts/target-name.js";
import { reported } from "../parts/toasts.js";
import { openFaultForm } from "./fault-form.js";

const SHORTEST = 3;
/** A search walks the application's classes, so it waits for a pause in the typing. */
const PAUSE_MILLIS = 400;

const list = inSteps(10);
let search = { pattern: "", names: /** @type {string[]} */ ([]), remark: "" };

/** @param {string} pattern */
function begin(pattern) {
  const mine = (search = { pattern, names: [], remark: "Searching…" });
  setTimeout(async () => {
    if (search !== mine) return;
    try {
      mine.names = await read("methods", { query: { pattern } });
      mine.remark = "No other loaded method matches. The JDK's own classes are left out.";
    } catch (failure) {
      mine.remark = messageOf(failure);
    }
    redraw();
  }, PAUSE_MILLIS);
}

/** @param {string} name */
function found(name) {
  const about = shortName(name);
  const observe = reported(`${about} is now observed.`, () => set(name, { observed: "true" }));
  return html`<li class="row subject" data-method=${name}>
    ${kindTile(name)}
    <div class="grow">
      <div class="name clip">${about}</div>
      <div class="faint small clip">${name}</div>
    </div>
    ${button({ label: "Observe", about, icon: "eye", look: "compact", lock: changeLock(), onClick: observe })}
    ${button({ label: "Add fault", about, icon: "bolt", look: "compact", lock: faultLock(), onClick: () => openFaultForm(name) })}
  </li>`;
}

export function methodSearch() {
  const pattern = param("q").trim();
  if (pattern.length < SHORTEST) return "";
  if (pattern !== search.pattern) begin(pattern);
  const names = search.names.filter((name) => !state.targets.has(name));
  return card(
    "Other methods",
    names.length > 0
      ? html`<ul class="divided">
            ${repeat(list.first(names), (name) => name, found)}
          </ul>
          ${list.footer(names)}`
      : html`<p class="card-body faint">${search.remark}</p>`,
    html`<span class="faint small"
      >Any loaded method can be observed or given a fault, with no annotation.</span
    >`,
  );
}
