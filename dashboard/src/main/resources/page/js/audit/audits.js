import { html, repeat } from "../core/html.js";
import { faultLock, nobodyAnswers } from "../core/state.js";
import { viewHead } from "../parts/card.js";
import { button } from "../parts/controls.js";
import { empty, notice } from "../parts/notice.js";
import { openAuditForm } from "./audit-form.js";
import { auditRun } from "./audit-run.js";
import { feed, isRunning, keepFresh } from "./feed.js";

/** Why an audit cannot start now, or "" if it can. */
function auditLock() {
  if (isRunning()) return "An audit is running";
  return nobodyAnswers() ? "No instance answers" : faultLock();
}

const none = () =>
  html`<div class="card">
    ${empty("search", "No audit has run from this page", html`Findings appear here. In a pipeline, run <code>fusebox audit</code>.`)}
  </div>`;

export function audits() {
  keepFresh();
  return html`
    ${viewHead(
      "Audit",
      "Find resilience bugs with no test written. It breaks each call that a request makes, and judges what happens. Only the last five audits are kept.",
      button({ label: "Set up an audit", icon: "play", lock: auditLock(), onClick: openAuditForm }),
    )}
    ${feed.trouble && notice("warn", "alert", `The audits could not be read. ${feed.trouble}`)}
    ${feed.audits?.length === 0 ? none() : repeat(feed.audits ?? [], ({ id }) => id, auditRun)}
  `;
}
