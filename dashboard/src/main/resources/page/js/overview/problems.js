/** What does not work as its author meant, and how shared limits are enforced. */

import { plural } from "../core/format.js";
import { html } from "../core/html.js";
import { state } from "../core/state.js";
import { card } from "../parts/card.js";
import { inSteps } from "../parts/more.js";
import { notice } from "../parts/notice.js";
import { pill } from "../parts/pill.js";

/** @import { Status } from "../core/model.js" */

const KINDS = {
  ANNOTATION: "Unusable annotation",
  CONFIG: "Config file",
  HOOK: "Hook failed",
  REDIS: "Redis",
  AGENT: "Agent",
};
const list = inSteps(3);

/** @param {Status["redis"]} redis */
function redisMode({ mode, address, instances, error }) {
  const last = error ? ` Last error: ${error}` : "";
  if (mode === "SHARED") {
    return notice(
      error ? "warn" : "good",
      "layers",
      html`<strong>Shared limits are decided in Redis</strong> at ${address}, for
        ${plural(instances, "instance")}.${last}`,
    );
  }
  if (mode === "LOCAL_SHARE") {
    return notice(
      "warn",
      "layers",
      html`<strong>Redis at ${address} is slow or gone.</strong> Until it is back, each of
        ${plural(instances, "instance")} holds itself to its share of each shared limit.${last}`,
    );
  }
  return notice(
    "warn",
    "layers",
    html`<strong>Shared limits apply to each instance alone,</strong> because no Redis is
      configured. Give the agent the option <code>redis=URL</code>.`,
  );
}

export function faultsOffNotice() {
  if (state.status?.faultsAllowed) return "";
  return notice(
    "plain",
    "shield",
    html`<strong>Faults are off</strong> for the life of this JVM, as they are by default when the
      dashboard listens beyond loopback. To allow them, start it with the option
      <code>faults=on</code>.`,
  );
}

export function problems() {
  if (!state.status) return "";
  const { problems: found, notHooked, redis } = state.status;
  const shares =
    redis.mode !== "NONE" ||
    [...state.targets.values()].some(({ limiters }) => limiters.some(({ shared }) => shared));
  const rows = html`<ul class="divided">
      ${list.first(found).map(
        ({ kind, subject, message }) =>
          html`<li class="stack tight">
            <div class="row wrap">
              ${pill({ tone: "bad", icon: "alert", label: KINDS[kind] })}<span class="name"
                >${subject}</span
              >
            </div>
            <p>${message}</p>
          </li>`,
      )}
    </ul>
    ${list.footer(found)}`;
  return [
    found.length > 0 ? card(plural(found.length, "problem"), rows) : "",
    ...notHooked.map((message) =>
      notice("plain", "layers", html`<strong>Not hooked.</strong> ${message}`),
    ),
    shares ? redisMode(redis) : "",
    faultsOffNotice(),
  ];
}
