import { count } from "../core/format.js";
import { html, repeat } from "../core/html.js";
import { roleOf } from "../core/kinds.js";
import { matchesSearch } from "../core/names.js";
import { redraw } from "../core/redraw.js";
import { amend, param } from "../core/route.js";
import { nobodyAnswers, state } from "../core/state.js";
import { card } from "../parts/card.js";
import { searchBox, segments } from "../parts/controls.js";
import { icon } from "../parts/icon.js";
import { inSteps } from "../parts/more.js";
import { empty } from "../parts/notice.js";
import { ordered, trouble } from "./order.js";
import { targetRow } from "./target-row.js";
import { recall } from "./trend.js";

/** @import { Summary } from "../core/targets.js" */

const rows = inSteps(30);

/** @type {{ id: string, label: string, test: (target: Summary) => boolean }[]} */
const FILTERS = [
  { id: "", label: "All", test: () => true },
  { id: "routes", label: "Routes", test: ({ name }) => roleOf(name) === "route" },
  { id: "methods", label: "Methods", test: ({ name }) => roleOf(name) === "method" },
  { id: "dependencies", label: "Dependencies", test: ({ name }) => roleOf(name) === "dependency" },
  { id: "guarded", label: "Guarded", test: ({ guards }) => guards.length > 0 },
  { id: "trouble", label: "In trouble", test: (target) => trouble(target) > 0 },
];

/**
 * @param {string} label
 * @param {string} sort
 * @param {string} look
 * @param {string} meaning
 */
function sortable(label, sort, look, meaning) {
  const chosen = param("sort") === sort;
  const direction = sort === "name" ? "ascending" : "descending";
  return html`<th scope="col" class=${look} aria-sort=${chosen ? direction : "none"}>
    <button type="button" title=${meaning} @click=${() => amend({ sort })}>
      ${label}${chosen ? icon("down") : ""}
    </button>
  </th>`;
}

/** @param {Summary[]} targets */
function table(targets) {
  const calls = [...state.targets.values()].flatMap(({ name, dependencies }) =>
    dependencies.map((called) => ({ name, called })),
  );
  const callsTo = Map.groupBy(calls, ({ called }) => called);
  return html`<div class="scroller">
    <table class="targets">
      <thead>
        <tr>
          ${sortable("Target", "name", "", "Sort by name")}
          ${sortable("State", "", "state", "Trouble first")}
          <th scope="col" class="minute">Last minute</th>
          ${sortable("Calls/s", "rate", "figure rate", "Over the last 10 seconds")}
          <th scope="col" class="outcomes">Outcomes, last 10 s</th>
          ${sortable("p50", "p50", "figure p50", "The median latency of the last 10 seconds")}
          ${sortable("p99", "p99", "figure p99", "The 99th percentile of the last 10 seconds")}
          ${sortable("Sent", "sent", "figure sent", "Attempts that reached the handler, the method's body or the wire, since the start")}
          <th scope="col" class="figure">Fault</th>
        </tr>
      </thead>
      <tbody @pointerleave=${redraw}>
        ${repeat(
          targets,
          ({ name }) => name,
          (target) =>
            targetRow(
              target,
              (callsTo.get(target.name) ?? []).map(({ name }) => name),
            ),
        )}
      </tbody>
    </table>
  </div>`;
}

function nothingFound() {
  if (nobodyAnswers())
    return empty("plug", "No instance answers", "Its targets appear again when one does.");
  if (state.targets.size > 0)
    return empty(
      "search",
      "No target matches",
      "Three letters or more also find methods that are not targets yet.",
    );
  return empty(
    "plug",
    "No targets yet",
    "Routes and dependencies appear at their first call, and annotated methods as their classes load. Search for any other method to observe it or give it a fault.",
  );
}

export function targetTable() {
  const search = param("q");
  const found = [...state.targets.values()].filter(({ name }) => matchesSearch(name, search));
  const filter = FILTERS.find(({ id }) => id === param("show")) ?? FILTERS[0];
  const targets = ordered(found.filter(filter.test), param("sort"));
  const shown = rows.first(targets);
  recall(shown);
  return card(
    "Targets",
    [shown.length > 0 ? table(shown) : nothingFound(), rows.footer(targets)],
    [
      segments(
        "Show",
        "show",
        FILTERS.map(({ id, label, test }) => [id, `${label} ${count(found.filter(test).length)}`]),
      ),
      searchBox("Search targets and methods"),
    ],
  );
}
