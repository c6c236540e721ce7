import { clock } from "../core/format.js";
import { html, repeat } from "../core/html.js";
import { icon } from "./icon.js";
import { pill } from "./pill.js";
import { targetName } from "./target-name.js";

/** @import { LogEvent } from "../core/model.js" */

/** @type {Record<string, Parameters<typeof pill>[0]>} */
const LOOKS = {
  BREAKER_OPENED: { tone: "bad", icon: "open", label: "Opened" },
  BREAKER_HALF_OPENED: { tone: "warn", icon: "halfOpen", label: "Half-open" },
  BREAKER_CLOSED: { tone: "good", icon: "closed", label: "Closed" },
  FAULT_ADDED: { tone: "fault", icon: "bolt", label: "Fault" },
  FAULT_ENDED: { tone: "plain", icon: "bolt", label: "Ended" },
  STOP_ALL: { tone: "plain", icon: "stop", label: "Stop all" },
  SETTING: { tone: "info", icon: "sliders", label: "Setting" },
  SWITCH: { tone: "info", icon: "sliders", label: "Switch" },
  CONFIG: { tone: "info", icon: "renew", label: "Config" },
  REDIS: { tone: "warn", icon: "layers", label: "Redis" },
  PROBLEM: { tone: "bad", icon: "alert", label: "Problem" },
  INSTANCE: { tone: "warn", icon: "server", label: "Instance" },
};

/** @param {LogEvent} event */
export const eventLook = ({ type }) =>
  LOOKS[type] ?? { tone: "plain", icon: "info", label: "Event" };

/** @param {LogEvent} event */
const timeOf = ({ time }) =>
  html`<time class="faint small" title=${new Date(time).toString()}>${clock(time)}</time>`;

/**
 * @param {LogEvent[]} events
 * @param {string} [about] the target that needs no naming
 */
export function eventList(events, about) {
  return html`<ol class="events">
    ${repeat(
      events,
      (event) => event.seq,
      (event) =>
        html`<li>
          ${timeOf(event)}<span class="type">${pill(eventLook(event))}</span>
          <div class="grow">
            ${event.target && event.target !== about ? targetName(event.target) : ""}
            <span>${event.message}</span>
            ${event.instance && html`<span class="chip">${event.instance}</span>`}
          </div>
        </li>`,
    )}
  </ol>`;
}

/**
 * One line for each.
 * @param {LogEvent[]} events
 */
export function briefEventList(events) {
  return html`<ol class="events">
    ${events.map((event) => {
      const look = eventLook(event);
      return html`<li>
        <span class="mark ${look.tone}" role="img" aria-label=${look.label}
          >${icon(look.icon)}</span
        >
        <div class="grow clip" title=${event.message}>
          ${event.target && targetName(event.target)}
          ${event.type.startsWith("BREAKER") ? `${look.label}:` : ""} ${event.message}
        </div>
        ${timeOf(event)}
      </li>`;
    })}
  </ol>`;
}
