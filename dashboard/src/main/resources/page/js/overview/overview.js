import { html } from "../core/html.js";
import { fleetNotice } from "../fleet/fleet-notice.js";
import { methodSearch } from "../switches/method-search.js";
import { headline } from "./headline.js";
import { problems } from "./problems.js";
import { targetTable } from "./target-table.js";
import { triage } from "./triage.js";

export function overview() {
  return html`<h1 class="unseen">Overview</h1>
    ${fleetNotice()} ${triage()} ${problems()} ${headline()} ${targetTable()} ${methodSearch()}`;
}
