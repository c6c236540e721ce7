import { read } from "../core/api.js";
import { html } from "../core/html.js";
import { matchesSearch } from "../core/names.js";
import { redraw } from "../core/redraw.js";
import { param } from "../core/route.js";
import { state } from "../core/state.js";
import { MOST_EVENTS } from "../core/stream.js";
import { card, viewHead } from "../parts/card.js";
import { searchBox, segments } from "../parts/controls.js";
import { eventList, eventLook } from "../parts/event-list.js";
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

/** The oldest entry that the stream brought, when the entries before it were last asked for. */
let askedBefore = 0;

/** The stream begins with only the latest entries, and the agent keeps more. */
async function loadOlder() {
  const oldest = state.events[0]?.seq ?? 0;
  if (oldest <= 1 || oldest === askedBefore || state.events.length >= MOST_EVENTS) return;
  askedBefore = oldest;
  /** @type {import("../core/model.js").LogEvent[]} */
  const all = await read("events", { everywhere: true }).catch(() => []);
  state.events = [...all.filter(({ seq }) => seq < state.events[0]?.seq), ...state.events];
  askedBefore = state.events[0]?.seq;
  redraw();
}

export function activity() {
  loadOlder();
  const { types } = FILTERS.find(({ id }) => id === param("show")) ?? FILTERS[0];
  const search = param("q");
  const events = state.events
    .filter(
      (event) =>
        types.test(event.type) &&
        matchesSearch(
          [eventLook(event).label, event.target, event.message, event.instance].join(" "),
          search,
        ),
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
