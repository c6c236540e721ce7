import { html } from "../core/html.js";

/**
 * A strip of headline figures.
 * @param {{ label: string, value: string, unit?: string, detail: string, tone?: string | false }[]} figures
 */
export function figureStrip(figures) {
  return html`<dl class="card figures">
    ${figures.map(
      ({ label, value, unit, detail, tone }) =>
        html`<div>
          <dt>${label}</dt>
          <dd class="value ${tone ? `${tone} toned` : ""}">${value}<small>${unit}</small></dd>
          <dd class="faint small clip" title=${detail}>${detail}</dd>
        </div>`,
    )}
  </dl>`;
}
