/** Form fields. They keep what the user types however often the page is drawn. */

import { html, nothing, repeat } from "../core/html.js";
import { ownHeader } from "../core/scope.js";

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {"half" | "third"} [width]
 * @property {string} [value] at first
 * @property {string} [example]
 * @property {string} [hint]
 * @property {boolean} [required]
 */

/**
 * @param {Field} field
 * @param {unknown} control
 */
function labelled({ label, width, hint }, control) {
  return html`<label class="field ${width}"
    ><span>${label}</span>${control}${hint && html`<small>${hint}</small>`}</label
  >`;
}

/** @param {Field & { type?: string, list?: string }} field */
export function textField(field) {
  return labelled(
    field,
    html`<input
      name=${field.name}
      type=${field.type ?? "text"}
      list=${field.list ?? nothing}
      placeholder=${field.example ?? nothing}
      autocomplete="off"
      spellcheck="false"
      ?required=${field.required}
      .defaultValue=${field.value ?? ""}
    />`,
  );
}

/** @param {Field} field */
export function linesField(field) {
  return labelled(
    field,
    html`<textarea
      name=${field.name}
      rows="2"
      placeholder=${field.example ?? nothing}
      spellcheck="false"
      ?required=${field.required}
      .defaultValue=${field.value ?? ""}
    ></textarea>`,
  );
}

/**
 * The API begins a refusal with its name for the value at fault. This puts the field's label there.
 * @param {string} refusal
 * @param {Element} form
 */
export const byLabel = (refusal, form) =>
  refusal.replace(/^\w+(?=:| must )/, (name) => {
    const label = form.querySelector(`.field:has([name="${name}"]) > span`);
    return label ? `“${label.textContent}”` : name;
  });

/** @param {string} text a header on each line */
export function parseHeaders(text) {
  const lines = text.split("\n").filter((line) => line.trim());
  return Object.fromEntries(
    lines.map((line, i) => {
      const colon = line.indexOf(":");
      if (colon < 1) throw new Error(`Header ${i + 1} must be written as Name: value.`);
      return [line.slice(0, colon).trim(), line.slice(colon + 1).trim()];
    }),
  );
}

/**
 * @param {Field} field
 * @param {[value: string, text: string][]} choices
 */
export function choiceField(field, choices) {
  return labelled(
    field,
    html`<select name=${field.name}>
      ${repeat(
        choices,
        ([value]) => value,
        ([value, text]) =>
          html`<option value=${value} ?selected=${value === field.value}>${text}</option>`,
      )}
    </select>`,
  );
}

/**
 * How long a change lasts, and why it was made.
 * @param {{ for?: string, note?: string }} [first] what the fields hold at first
 */
export function leaseFields(first = {}) {
  return [
    textField({
      name: "for",
      value: first.for,
      label: "For",
      width: "half",
      example: "Until undone",
      hint: "Such as 10m or 1h",
    }),
    textField({
      name: "note",
      value: first.note,
      label: "Note",
      width: "half",
      example: "Who and why",
      hint: "Goes into the log",
    }),
  ];
}

/** Holds a change to one tester's requests: at first, to those of this browser's user. */
export const headerField = () =>
  textField({
    name: "whenHeader",
    label: "Only for requests that arrive with this header",
    value: ownHeader(),
    example: "Any request, or such as X-Tester=run-42",
  });

/**
 * What is filled in, trimmed, by name.
 * @param {HTMLFormElement} form
 * @returns {Record<string, string>}
 */
export function filledIn(form) {
  const entries = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
  return Object.fromEntries(entries.filter(([, value]) => value !== ""));
}

/**
 * A handler for a form's `submit`.
 * @param {(values: Record<string, string>) => unknown} use
 */
export const submitTo = (use) => (/** @type {SubmitEvent} */ event) => {
  event.preventDefault();
  use(filledIn(/** @type {HTMLFormElement} */ (event.target)));
};
