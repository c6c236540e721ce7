import { html } from "../core/html.js";
import { ownHeader, setOwnHeader } from "../core/scope.js";
import { faultLock } from "../core/state.js";
import { card } from "../parts/card.js";
import { button } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { textField } from "../parts/fields.js";

function openHeaderForm() {
  const [name = "X-Tester", ...value] = ownHeader()?.split("=") ?? [];
  openDialog({
    title: "Hold my faults to a header",
    action: "Save",
    body: () =>
      html`<div class="fields">
        ${textField({ name: "name", label: "Header", width: "half", value: name, required: true })}
        ${textField({ name: "value", label: "Value", width: "half", value: value.join("="), hint: "Empty: every request" })}
      </div>`,
    onSubmit: (header) =>
      setOwnHeader(header.name && header.value ? `${header.name}=${header.value}` : ""),
  });
}

export function ownHeaderCard() {
  const header = ownHeader();
  return card(
    "Only my requests",
    html`<p class="card-body faint">
      ${
        header
          ? html`Faults that you add in this browser hit only requests that arrive with
              <code>${header}</code>.`
          : "Your faults hit every request. In a shared environment, hold them to a header that only you send."
      }
    </p>`,
    html`<span class="push"
      >${button({ label: header ? "Change header" : "Choose a header", look: "compact", lock: faultLock(), onClick: openHeaderForm })}</span
    >`,
  );
}
