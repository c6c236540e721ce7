import { html } from "../core/html.js";
import { matchesSearch } from "../core/names.js";
import { param } from "../core/route.js";
import { state } from "../core/state.js";
import { card, viewHead } from "../parts/card.js";
import { searchBox, segments } from "../parts/controls.js";
import { eventList } from "../parts/event-list.js";
import { inSteps } from "../parts/more.js";
import { empty } from "../parts/notice.js";

const list = inSteps(100);

const FILTERS = [
  { id: "", label: "All", types: /./ },
  { id: "breakers", label: "Breakers", types: /^BREAKER/ },
  { id: "faults", label: "Faults", types: /^(FAULT|STOP_ALL)/ },
  { id: "settings", label: "Settings", types: /^(SETTING|SWITCH|CONFIG)/ },
  { id: "problems", label: "Problems", types: /^(PROBLEM|REDIS|INSTANCE)/ },
];

export function activity() {
  const { types } = FILTERS.find(({ id }) => id === param("show")) ?? FILTERS[0];
  const search = param("q");
  const events = state.events
    .filter(
      ({ type, target, message, instance }) =>
        types.test(type) && matchesSearch([target, message, instance].join(" "), search),
    )
    .reverse();
  return html`
    ${viewHead("Activity", "Every transition and every change, with its reason or note. Newest first.")}
    ${card(
      "Log",
      events.length > 0
        ? [eventList(list.first(events)), list.footer(events)]
        : empty(
            "clock",
            state.events.length > 0 ? "No entry matches" : "Nothing has happened yet",
            "Breakers, faults, switches and settings write here as they change.",
          ),
      [
        segments(
          "Show",
          "show",
          FILTERS.map(({ id, label }) => [id, label]),
        ),
        searchBox("Search the log"),
      ],
    )}
  `;
}
