/** Testers: whoever sends the header of a held fault or switch, and so has guards of their own. */

import { breakerHealth } from "../core/health.js";
import { html } from "../core/html.js";
import { identify, ownHeader, ownName, sameHeader } from "../core/scope.js";
import { changeLock, state } from "../core/state.js";
import { card } from "../parts/card.js";
import { button } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { textField } from "../parts/fields.js";
import { targetName } from "../parts/target-name.js";

/** @import { Tester } from "../core/model.js" */

/** The tester that this browser's header names, while there is one. */
export const ownTester = () => state.testers.find(({ header }) => sameHeader(header, ownHeader()));

/** @param {Tester} tester */
export function trippedBreakers(tester) {
  return tester.guards.map(({ target, breaker }) =>
    breaker && breaker.state !== "CLOSED"
      ? html`<p class="small">
          ${tester === ownTester() ? "Your" : "This tester's"} own breaker of ${targetName(target)}
          is ${breakerHealth(breaker).label.toLowerCase()}.
        </p>`
      : "",
  );
}

/**
 * People paste a whole header into the field for its name, as `Name: value` or `Name=value`.
 * @param {Record<string, string>} values
 */
function save({ who = "", name = "", value }) {
  const [, bare, pasted] = /^([^:=]*)[:=]?(.*)$/.exec(name) ?? [];
  const header = [bare.trim(), value ?? pasted.trim()];
  if (header[1] && !/^[\w!#$%&'*+.^`|~-]+$/.test(header[0])) {
    throw new Error("A header's name is one word, such as X-Tester.");
  }
  if (value && pasted.trim() && pasted.trim() !== value) {
    throw new Error(`The header has two values: ${pasted.trim()} and ${value}.`);
  }
  identify(who, header[1] ? header.join("=") : "");
}

function openIdentityForm() {
  const [name = "X-Tester", ...value] = ownHeader()?.split("=") ?? [];
  openDialog({
    title: "My name and header",
    action: "Save",
    body: () =>
      html`<div class="fields">
        ${textField({ name: "who", label: "Name", value: ownName(), hint: "The note of each change that you give no other" })}
        ${textField({ name: "name", label: "Header", width: "half", value: name })}
        ${textField({ name: "value", label: "Value", width: "half", value: value.join("="), hint: "Empty: every request" })}
      </div>`,
    onSubmit: save,
  });
}

/** @param {Tester} tester */
function testerItem(tester) {
  return html`<li data-tester=${tester.header}>
    <code>${tester.header}</code>
    <span class="faint small"
      >${tester === ownTester() ? "you, " : ""}${tester.recovering ? "recovering" : "testing"}</span
    >
    ${trippedBreakers(tester)}
  </li>`;
}

export function testersCard() {
  const header = ownHeader();
  return card(
    "Testers",
    html`<p class="card-body faint">
        ${
          header
            ? html`Your faults, switches and shedding hit only requests that arrive with
                <code>${header}</code>, which get breakers and bulkheads of their own. Settings and
                forced breakers still act on everyone.`
            : "Your faults and switches hit every request. In a shared environment, hold them to a header that only you send."
        }
      </p>
      ${
        state.testers.length > 0
          ? html`<ul class="divided narrow">
              ${state.testers.map(testerItem)}
            </ul>`
          : ""
      }`,
    html`<span class="push"
      >${button({ label: "My name and header", look: "compact", lock: changeLock(), onClick: openIdentityForm })}</span
    >`,
  );
}
