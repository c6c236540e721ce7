/** Which method calls which dependency, drawn as a circuit. */

import { latency, plural, rate } from "../core/format.js";
import { health } from "../core/health.js";
import { html, repeat, svg } from "../core/html.js";
import { matchesSearch, shortName } from "../core/names.js";
import { param } from "../core/route.js";
import { state } from "../core/state.js";
import { trouble } from "../overview/order.js";
import { card, viewHead } from "../parts/card.js";
import { searchBox } from "../parts/controls.js";
import { empty } from "../parts/notice.js";
import { pill } from "../parts/pill.js";
import { kindTile, targetName } from "../parts/target-name.js";
import { faultSwitch, isFaulted } from "../switches/fault-switch.js";
import { calledBy, layOut } from "./layout.js";

/** @import { Summary } from "../core/targets.js" */
/** @import { Place, Wire } from "./layout.js" */

const MOST_SHOWN = 60;
const ROW_PIXELS = 96;
const NODE_PIXELS = 80;
/** A box and the gap after it, in the drawing's own units. */
const NODE = 100;
const GAP = 32;

/** The targets that match the search, and those that they call or are called by. */
function circuit() {
  const search = param("q");
  const all = [...state.targets.values()];
  const matches = (/** @type {string} */ name) => matchesSearch(name, search);
  const called = new Set(all.filter(({ name }) => matches(name)).flatMap(calledBy));
  return all.filter(
    (target) => matches(target.name) || called.has(target.name) || calledBy(target).some(matches),
  );
}

/** @param {Wire} wire */
function wirePath({ from, to, byFallback }) {
  const [x1, x2] = [from.column * (NODE + GAP) + NODE, to.column * (NODE + GAP)];
  const [y1, y2] = [from, to].map(({ row }) => row * ROW_PIXELS + NODE_PIXELS / 2);
  const cut = from.target.breaker?.state === "OPEN";
  const flow = cut
    ? "bad cut"
    : `${health(to.target).tone} ${to.target.recent.rate > 0 ? "flowing" : ""}`;
  const d = `M${x1} ${y1}H${Math.max(x1, x2 - GAP)}C${Math.max(x1, x2 - GAP) + GAP / 2} ${y1} ${x2 - GAP / 2} ${y2} ${x2} ${y2}`;
  return svg`<g class=${byFallback ? "info dotted" : flow}><path d=${d} /><path class="current" d=${d} /></g>`;
}

/**
 * @param {Summary} target
 * @param {string} [position]
 */
function node(target, position = "") {
  const { name, recent } = target;
  const called = calledBy(target).map(shortName).join(", ");
  return html`<li
    class="node ${isFaulted(name) ? "faulted" : ""}"
    data-target=${name}
    .style=${`height:${NODE_PIXELS}px;${position}`}
  >
    <div class="row subject">
      ${kindTile(name)}${targetName(name)}<span class="push">${faultSwitch(name)}</span>
    </div>
    <div class="row">
      ${pill(health(target))}<span class="faint small clip push"
        >${rate(recent.rate)}/s · p99 ${latency(recent.latency.p99)}</span
      >
    </div>
    ${called && html`<span class="unseen">Calls ${called}</span>`}
  </li>`;
}

/**
 * @param {Place} place
 * @param {number} width of the whole drawing
 */
function positionOf({ column, row }, width) {
  return `left:${(100 * column * (NODE + GAP)) / width}%;width:${(100 * NODE) / width}%;top:${row * ROW_PIXELS}px`;
}

/** @param {Summary[]} targets */
function diagram(targets) {
  const { places, wires, columns, rows } = layOut(targets);
  const width = Math.max(2, columns) * (NODE + GAP) - GAP;
  const height = (rows - 1) * ROW_PIXELS + NODE_PIXELS;
  return html`<div class="scroller board">
    <div class="circuit" .style=${`height:${height}px;--columns:${Math.max(2, columns)}`}>
      <svg viewBox="0 0 ${width} ${height}" preserveAspectRatio="none" aria-hidden="true">
        ${wires.map(wirePath)}
      </svg>
      <ul>
        ${repeat(
          places,
          ({ target }) => target.name,
          (place) => node(place.target, positionOf(place, width)),
        )}
      </ul>
    </div>
  </div>`;
}

/**
 * All of a few targets; of many, those in trouble first.
 * @param {Summary[]} targets
 */
function some(targets) {
  const ranked = targets
    .map((target) => ({ target, rank: trouble(target) }))
    .sort((a, b) => b.rank - a.rank);
  return ranked.slice(0, MOST_SHOWN).map(({ target }) => target);
}

/** @param {Summary[]} targets */
function leftOut({ length }) {
  return length > MOST_SHOWN
    ? html`<span class="faint small"
        >${plural(length - MOST_SHOWN, "more target")}: search to see them</span
      >`
    : "";
}

export function wiring() {
  const found = circuit();
  const called = new Set(found.flatMap(calledBy));
  const { wired = [], lone = [] } = Object.groupBy(found, (target) =>
    called.has(target.name) || calledBy(target).length > 0 ? "wired" : "lone",
  );
  const key = html`<div class="card-foot row wrap legend">
    <span><i class="wire good"></i>calls succeed</span
    ><span><i class="wire bad"></i>calls fail or are refused</span>
    <span><i class="wire bad cut"></i>cut by an open breaker</span
    ><span><i class="wire info dotted"></i>called by the fallback</span>
  </div>`;
  const loose = some(lone).sort((a, b) => a.name.localeCompare(b.name));
  return html`
    ${viewHead("Wiring", "Which method calls which dependency, as seen in real calls.", searchBox("Search targets"))}
    ${card("Circuit", wired.length > 0 ? [diagram(some(wired)), key] : empty("plug", "No wires to draw", "A wire appears when a guarded or observed method first calls a dependency."), leftOut(wired))}
    ${
      lone.length > 0
        ? card(
            "Not seen with a dependency",
            html`<ul class="card-body loose">
              ${repeat(
                loose,
                ({ name }) => name,
                (target) => node(target),
              )}
            </ul>`,
            leftOut(lone),
          )
        : ""
    }
  `;
}
