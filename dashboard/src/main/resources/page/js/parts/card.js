import { html } from "../core/html.js";

/**
 * A titled region of the page.
 * @param {string} title
 * @param {unknown} body
 * @param {unknown} [tools] what stands beside the title
 */
export function card(title, body, tools) {
  return html`<section class="card" aria-label=${title}>
    <div class="card-head">
      <h2>${title}</h2>
      ${tools}
    </div>
    ${body}
  </section>`;
}

/**
 * The top of a view.
 * @param {string} title
 * @param {unknown} summary
 * @param {unknown} [tools]
 */
export function viewHead(title, summary, tools) {
  return html`<div class="view-head">
    <div class="grow">
      <h1>${title}</h1>
      <p class="faint">${summary}</p>
    </div>
    ${tools}
  </div>`;
}
