import { align } from "../core/changes.js";
import { count, NO_DATA, span } from "../core/format.js";
import { html, repeat } from "../core/html.js";
import { param } from "../core/route.js";
import { changeLock, state } from "../core/state.js";
import { card, viewHead } from "../parts/card.js";
import { button } from "../parts/controls.js";
import { empty } from "../parts/notice.js";
import { reported } from "../parts/toasts.js";
import { choose, memberPill } from "./instance-picker.js";

/** @import { Member } from "../core/model.js" */

const REDIS_MODES = { NONE: "No Redis", SHARED: "In Redis", LOCAL_SHARE: "Own share" };
const COLUMNS = [
  "Instance",
  "State",
  "Agent up for",
  "Restarts",
  "Faults",
  "Shared limits",
  "Choose",
];

/** @param {Member} member */
function memberRow(member) {
  const { id, status, error, restarts, missed } = member;
  const held = state.faults.filter((fault) => fault.instances.includes(id)).length;
  const faults = status?.faultsAllowed === false ? "Turned off" : count(held);
  const alone = param("instances") === id;
  return html`<tr data-instance=${id}>
    <th scope="row">
      <div class="name">${id}</div>
      <div class="faint small">
        ${status ? `${status.name} · pid ${status.pid} · Fusebox ${status.version}` : "Has never answered"}
      </div>
    </th>
    <td class="remarks">
      ${memberPill(member)} ${error && html`<p class="faint small">${error}</p>`}
      ${missed.map((change) => html`<p class="small">${error ? "When last read, it" : "It"} ${change}.</p>`)}
      ${missed.length > 0 && !error ? html`<p>${button({ label: "Bring in line", about: id, look: "compact", lock: changeLock(), onClick: reported(`${id} has what was asked for.`, () => align(id)) })}</p>` : ""}
    </td>
    <td>${status && !error ? span(state.now - status.startedAt) : NO_DATA}</td>
    <td>${count(restarts)}</td>
    <td>${error ? NO_DATA : faults}</td>
    <td>${status && !error ? REDIS_MODES[status.redis.mode] : NO_DATA}</td>
    <td>
      ${button({ label: alone ? "Back to all" : "Only this one", about: id, look: "compact", onClick: () => choose(alone ? [] : [id]) })}
    </td>
  </tr>`;
}

export function instances() {
  const members = state.status?.members ?? [];
  const table = html`<div class="scroller">
    <table class="instances">
      <thead>
        <tr>
          ${COLUMNS.map((column) => html`<th scope="col">${column}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${repeat(members, ({ id }) => id, memberRow)}
      </tbody>
    </table>
  </div>`;
  return html`
    ${viewHead("Instances", "Counts are added and histograms merged over these agents. A change goes to all, or to those that you choose.")}
    ${card("Agents", members.length > 0 ? table : empty("server", "No agent found", "Start an application under the agent, and it appears here."))}
  `;
}
