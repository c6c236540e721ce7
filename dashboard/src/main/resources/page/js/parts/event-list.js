import { clock } from "../core/format.js";
import { html, repeat } from "../core/html.js";
import { icon } from "./icon.js";
import { targetName } from "./target-name.js";

/** @import { LogEvent, Tone } from "../core/model.js" */

/** @type {Record<string, [Tone, import("./icon.js").IconName]>} */
const LOOKS = {
  BREAKER_OPENED: ["bad", "open"],
  BREAKER_HALF_OPENED: ["warn", "halfOpen"],
  BREAKER_CLOSED: ["good", "closed"],
  FAULT_ADDED: ["fault", "bolt"],
  FAULT_ENDED: ["plain", "bolt"],
  STOP_ALL: ["plain", "stop"],
  SETTING: ["info", "sliders"],
  SWITCH: ["info", "sliders"],
  CONFIG: ["info", "renew"],
  REDIS: ["warn", "layers"],
  PROBLEM: ["bad", "alert"],
  INSTANCE: ["warn", "server"],
};

/**
 * @param {LogEvent[]} events
 * @param {string} [about] the target that needs no naming
 */
export function eventList(events, about) {
  return html`<ol class="events">
    ${repeat(
      events,
      (event) => event,
      (event) => {
        const [tone, picture] = LOOKS[event.type] ?? ["plain", "info"];
        return html`<li>
          <time class="faint small" title=${new Date(event.time).toString()}
            >${clock(event.time)}</time
          >
          <span class="mark ${tone}">${icon(picture)}</span>
          <div class="grow">
            ${event.target && event.target !== about ? targetName(event.target) : ""}
            <span>${event.message}</span>
            ${event.instance && html`<span class="chip">${event.instance}</span>`}
          </div>
        </li>`;
      },
    )}
  </ol>`;
}
