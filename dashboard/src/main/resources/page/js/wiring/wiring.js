/** Which route calls which method and dependency, drawn as a circuit. */

import { latency, plural, rate } from "../core/format.js";
import { health } from "../core/health.js";
import { html, repeat, svg } from "../core/html.js";
import { lookOf } from "../core/kinds.js";
import { matchesSearch, segments, shortName } from "../core/names.js";
import { param } from "../core/route.js";
import { state } from "../core/state.js";
import { callsEach, SEVERAL } from "../core/wires.js";
import { trouble } from "../overview/order.js";
import { card, viewHead } from "../parts/card.js";
import { searchBox } from "../parts/controls.js";
import { icon } from "../parts/icon.js";
import { empty } from "../parts/notice.js";
import { pill } from "../parts/pill.js";
import { targetName } from "../parts/target-name.js";
import { faultSwitch, isFaulted } from "../switches/fault-switch.js";
import { calledBy, layOut } from "./layout.js";

/** @import { Summary } from "../core/targets.js" */
/** @import { Place, Wire } from "./layout.js" */

const MOST_SHOWN = 60;
/** A box's height without its name, that of a line of the name, and the room between two boxes. */
const PIXELS = { frame: 54, line: 19, between: 16 };
/** The fewest letters that fit on a line of the narrowest box. */
const LINE_LETTERS = 27;
/** A box and the gap after it, in the drawing's own units. */
const NODE = 100;
const GAP = 32;

/** @typedef {{ width: number, box: number, row: number }} Scale the drawing's width, and heights in pixels */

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

/**
 * @param {Wire} wire
 * @param {Scale} scale
 */
function ends({ from, to }, { box, row }) {
  const [x1, x2] = [from.column * (NODE + GAP) + NODE, to.column * (NODE + GAP)];
  return { x1, x2, y1: from.row * row + box / 2, y2: to.row * row + box / 2 };
}

/**
 * The calls on a wire for each call of its caller, unless that is simply one.
 * @param {Wire} wire
 * @param {Scale} scale
 */
function wireLabel(wire, scale) {
  const each = callsEach(wire.from.target, wire.to.target.name);
  if (each == null || Math.abs(each - 1) < 0.1) return "";
  const { x2, y1, y2 } = ends(wire, scale);
  const position = `left:${(100 * (x2 - GAP / 2)) / scale.width}%;top:${(y1 + y2) / 2}px`;
  return html`<span
    class="times ${each >= SEVERAL ? "warn" : "plain"}"
    aria-hidden="true"
    .style=${position}
    >×${each < 0.05 ? "<0.1" : rate(each)}</span
  >`;
}

/**
 * @param {Wire} wire
 * @param {Scale} scale
 */
function wirePath(wire, scale) {
  const { from, to, byFallback } = wire;
  const { x1, x2, y1, y2 } = ends(wire, scale);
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
  const called = calledBy(target)
    .map((other) => {
      const each = callsEach(target, other) ?? 0;
      return shortName(other) + (each >= SEVERAL ? ` ${rate(each)} times` : "");
    })
    .join(", ");
  return html`<li
    class="node ${isFaulted(name) ? "faulted" : ""}"
    data-target=${name}
    .style=${position}
  >
    <div class="row subject">${icon(lookOf(name).icon)}${targetName(name)}</div>
    <div class="row">
      ${pill(health(target))}<span
        class="faint small clip grow"
        title="p99 ${latency(recent.latency.p99)}"
        >${rate(recent.rate)}/s</span
      >${faultSwitch(name)}
    </div>
    ${called && html`<span class="unseen">Calls ${called}</span>`}
  </li>`;
}

/**
 * @param {Place} place
 * @param {Scale} scale
 */
function positionOf({ column, row }, { width, box, row: pitch }) {
  return `left:${(100 * column * (NODE + GAP)) / width}%;width:${(100 * NODE) / width}%;top:${row * pitch}px;height:${box}px`;
}

/** @param {Summary} target */
function linesOfName({ name }) {
  let letters = 0;
  for (const { length } of segments(name)) {
    const room = (LINE_LETTERS - (letters % LINE_LETTERS)) % LINE_LETTERS;
    letters += length > room ? room + length : length;
  }
  return Math.ceil(letters / LINE_LETTERS);
}

/** @param {Summary[]} targets */
function diagram(targets) {
  const { places, wires, columns, rows } = layOut(targets);
  // Wires from one box share their first stretch, and the one in trouble must lie on top.
  wires.sort((a, b) => health(a.to.target).trouble - health(b.to.target).trouble);
  // Names often differ only at their ends, so the boxes are made tall enough for the longest.
  const box = PIXELS.frame + PIXELS.line * Math.min(6, Math.max(...targets.map(linesOfName)));
  const scale = {
    width: Math.max(2, columns) * (NODE + GAP) - GAP,
    box,
    row: box + PIXELS.between,
  };
  const height = rows * scale.row - PIXELS.between;
  return html`<div class="scroller board">
    <div class="circuit" .style=${`height:${height}px;--columns:${Math.max(2, columns)}`}>
      <svg viewBox="0 0 ${scale.width} ${height}" preserveAspectRatio="none" aria-hidden="true">
        ${wires.map((wire) => wirePath(wire, scale))}
      </svg>
      <ul>
        ${repeat(
          places,
          ({ target }) => target.name,
          (place) => node(place.target, positionOf(place, scale)),
        )}
      </ul>
      ${wires.map((wire) => wireLabel(wire, scale))}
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
    ><span><i class="wire info dotted"></i>called by the fallback</span
    ><span><b>×12</b>calls for each request or call</span>
  </div>`;
  const loose = some(lone).sort((a, b) => a.name.localeCompare(b.name));
  return html`
    ${viewHead("Wiring", "From each route to the methods, guards and dependencies that it calls, as seen in real calls.", searchBox("Search targets"))}
    ${card("Circuit", wired.length > 0 ? [diagram(some(wired)), key] : empty("plug", "No wires to draw", "A wire appears when a route, or a guarded or observed method, first calls a dependency."), leftOut(wired))}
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
