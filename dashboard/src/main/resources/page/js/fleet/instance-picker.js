import { plural } from "../core/format.js";
import { html } from "../core/html.js";
import { amend, chosenInstances } from "../core/route.js";
import { followChoice } from "../core/stream.js";
import { button } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { pill } from "../parts/pill.js";

/** @import { Member } from "../core/model.js" */

/** @param {string[]} ids none for all, including those that join later */
export function choose(ids) {
  amend({ instances: ids.join(",") });
  followChoice();
}

/** @param {Member} member */
export function memberPill({ error, missed }) {
  if (error) return pill({ tone: "bad", icon: "plug", label: "No answer" });
  return pill(
    missed.length > 0
      ? { tone: "warn", icon: "alert", label: "Out of line" }
      : { tone: "good", icon: "check", label: "Answering" },
  );
}

/** @param {Member[]} members */
function openPicker(members) {
  const chosen = chosenInstances();
  openDialog({
    title: "Choose instances",
    action: "Choose",
    body: () =>
      html`<p class="faint">
          Figures and changes will cover those that you tick, or all if you tick none.
        </p>
        <div class="stack tight">
          ${members.map(
            (member) =>
              html`<label class="row">
                <input type="checkbox" name=${member.id} ?checked=${chosen.includes(member.id)} />
                <span class="name">${member.id}</span
                ><span class="faint clip grow">${member.status?.name}</span>${memberPill(member)}
              </label>`,
          )}
        </div>`,
    onSubmit: (ticked) => choose(Object.keys(ticked)),
  });
}

/** @param {Member[]} members */
export function instancePicker(members) {
  const chosen = chosenInstances().length;
  const label = `${chosen > 0 ? `${chosen} of ` : ""}${plural(members.length, "instance")}`;
  return button({ label, about: "choose", icon: "server", onClick: () => openPicker(members) });
}
