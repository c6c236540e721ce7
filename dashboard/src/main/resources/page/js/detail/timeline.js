/** Faults, the breaker, traffic, latency and attempts, on one time axis with one cursor. */

import { clock } from "../core/format.js";
import { breakerHealth } from "../core/health.js";
import { html } from "../core/html.js";
import { shortName } from "../core/names.js";
import { redraw } from "../core/redraw.js";
import { param } from "../core/route.js";
import { card } from "../parts/card.js";
import { iconButton, segments } from "../parts/controls.js";
import { swatch } from "../parts/pill.js";
import { moveText } from "./adaptive-limit.js";
import { chart, GUTTER } from "./chart.js";
import { tracksOf } from "./tracks.js";
import { breakerSpans, RANGES } from "./window.js";

/** @import { Detail } from "../core/model.js" */
/** @import { Track } from "./tracks.js" */
/** @import { Window } from "./window.js" */

/** @typedef {{ from: number, to: number, tone: string, label: string }} Span */

const MOST_LANES = 4;

/** @type {number | null} the step that the pointer or the arrow keys have chosen */
let cursor = null;
/** @type {Detail | null} */
let paused = null;
/** @type {({ detail: Detail, range: unknown } & ReturnType<typeof tracksOf>) | null} */
let drawn = null;

/** @param {number | null} step */
function moveCursor(step) {
  if (step === cursor) return;
  cursor = step;
  redraw();
}

/**
 * @param {Window} window
 * @param {{ from: number, to: number }} span
 */
function extent(window, span) {
  const percent = (/** @type {number} */ time) =>
    Math.min(100, Math.max(0, (100 * (time - window.from)) / (window.to - window.from)));
  return `left:${percent(span.from)}%;width:${percent(span.to) - percent(span.from)}%`;
}

/**
 * @param {string} title
 * @param {Span[]} spans
 * @param {Window} window
 */
function strip(title, spans, window) {
  return html`<div class="strip">
    <span class="faint small">${title}</span>
    <div class="lane">
      ${spans.map((span) => html`<span class="span ${span.tone}" title="${span.label}, from ${clock(span.from)} to ${clock(span.to)}" .style=${extent(window, span)}><span>${span.label}</span></span>`)}
    </div>
  </div>`;
}

/**
 * Faults that overlap in time get a lane each.
 * @param {Span[]} spans
 */
function lanesOf(spans) {
  /** @type {Span[][]} */
  const lanes = [[]];
  for (const span of spans.toSorted((a, b) => a.from - b.from)) {
    const free = lanes.find((lane) => lane.every(({ to }) => to <= span.from));
    if (free || lanes.length === MOST_LANES) (free ?? lanes[lanes.length - 1]).push(span);
    else lanes.push([span]);
  }
  return lanes;
}

/**
 * @param {Track} track
 * @param {number} at the step whose values the legend gives
 */
const readings = ({ lines, format }, at) =>
  lines.map(({ label, colour, values }) => ({ label, colour, value: format(values[at]) }));

/**
 * @param {Track} track
 * @param {number} at
 */
function trackView(track, at) {
  return html`<div class="row wrap track-head">
      <h3>${track.title}</h3>
      <div class="row wrap legend push">
        ${readings(track, at).map(({ label, colour, value }) => html`<span>${swatch(colour)}${label} <b>${value}</b></span>`)}
      </div>
    </div>
    ${chart(track.plot, `Chart: ${track.title}`)}`;
}

/**
 * The cursor is a slider over the charts, so that a keyboard and a screen reader can read them.
 * @param {Window} window
 * @param {Track[]} tracks
 * @param {number} at
 * @param {Span[]} faults
 */
function overlay(window, tracks, at, faults) {
  const last = window.times.length - 2;
  const within = (/** @type {number} */ step) => Math.min(last, Math.max(0, step));
  const point = (/** @type {PointerEvent} */ event) => {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    moveCursor(within(Math.floor(((event.clientX - box.left) / box.width) * (last + 1))));
  };
  // A finger leaves as it lifts, and that is when its reading can be seen.
  const leave = (/** @type {PointerEvent} */ event) =>
    event.pointerType === "touch" || moveCursor(null);
  const press = (/** @type {KeyboardEvent} */ event) => {
    const move = {
      ArrowLeft: -1,
      ArrowRight: 1,
      PageDown: -10,
      PageUp: 10,
      Home: -last,
      End: last,
    }[event.key];
    if (move === undefined) return;
    event.preventDefault();
    moveCursor(within((cursor ?? last) + move));
  };
  const spoken = tracks
    .flatMap((track) => readings(track, at))
    .map(({ label, value }) => `${label} ${value}`);
  const time = window.times[at];
  return html`<div
    class="overlay"
    role="slider"
    tabindex="0"
    aria-label="Time"
    aria-valuemin="0"
    aria-valuemax=${last}
    aria-valuenow=${at}
    aria-valuetext="${clock(time)}: ${spoken.join(", ")}"
    @pointermove=${point}
    @pointerdown=${point}
    @pointerleave=${leave}
    @blur=${() => moveCursor(null)}
    @keydown=${press}
  >
    ${faults.map((span) => html`<span class="band" .style=${extent(window, span)}></span>`)}
    ${cursor == null ? "" : html`<span class="cursor" .style=${extent(window, { from: time, to: time + window.step })}></span>`}
  </div>`;
}

/**
 * The target's own breaker; the viewer's own copy of it; and each breaker beneath it that has moved.
 * @param {Detail} detail
 * @param {Window} window
 */
function breakerStrips({ target, events, ownEvents, fine, seconds }, window) {
  const { name, breaker } = target;
  /**
   * @param {ReturnType<typeof breakerSpans>} spans
   * @param {boolean} forced whether it is held in its latest state
   * @param {string} [whose]
   */
  const labelled = (spans, forced, whose) =>
    spans.map((span) => {
      const { tone, label } = breakerHealth({
        state: span.state,
        forced: forced && span.to === window.to,
      });
      return { ...span, tone, label: whose ? `${label}: ${shortName(whose)}` : label };
    });
  const shared = breakerSpans(name, events, window.step < 1000 ? fine : seconds, window);
  const own = breakerSpans(name, ownEvents, [], window);
  const beneath = [...new Set(events.flatMap((event) => event.target ?? []))]
    .filter((other) => other !== name)
    .map((other) => labelled(breakerSpans(other, events, [], window), false, other))
    .filter((spans) => spans.length > 0);
  return [
    breaker ? strip("Breaker", labelled(shared, breaker.forced), window) : "",
    own.length > 0 ? strip("Yours", labelled(own, false), window) : "",
    beneath.slice(0, MOST_LANES).map((spans) => strip("Beneath", spans, window)),
  ];
}

/**
 * Each large move of an adaptive limit, until the next.
 * @param {Detail} detail
 * @param {Window} window
 */
function limitStrip({ target }, window) {
  const moves = target.bulkhead?.adaptive?.moves ?? [];
  const spans = moves
    .map((move, i) => ({
      from: move.time,
      to: moves[i + 1]?.time ?? window.to,
      tone: move.to < move.from && move.reason !== "DEMAND" ? "warn" : "good",
      label: moveText(move),
    }))
    .filter(({ from, to }) => to > window.from && from < window.to);
  return spans.length > 0 ? strip("Limit", spans, window) : "";
}

/** @param {Detail} latest */
export function timeline(latest) {
  if (paused?.target.name !== latest.target.name) paused = null;
  const detail = paused ?? latest;
  const range = RANGES.find(({ id }) => id === param("range")) ?? RANGES[1];
  if (drawn?.detail !== detail || drawn.range !== range)
    drawn = { detail, range, ...tracksOf(detail, range) };
  const { window, tracks } = drawn;
  const at = Math.min(cursor ?? Infinity, window.times.length - 2);
  const faults = detail.bands
    .map(({ from, to, effect, note }) => ({
      from,
      to: to ?? Math.max(from, window.to),
      tone: "fault",
      label: note ? `${effect} · ${note}` : effect,
    }))
    .filter(({ to }) => to > window.from);
  const pause = () => {
    paused = paused ? null : latest;
    redraw();
  };
  return card(
    "Timeline",
    html`<div class="timeline" .style=${`--left:${GUTTER.left}px;--right:${GUTTER.right}px`}>
      ${lanesOf(faults).map((lane, i) => strip(i === 0 ? "Faults" : "", lane, window))}
      ${breakerStrips(detail, window)} ${limitStrip(detail, window)}
      <div class="tracks">
        ${tracks.map((track) => trackView(track, at))}
        ${tracks[0].lines.some(({ values }) => values.some(Boolean)) ? "" : html`<p class="quiet-time">No calls in this time</p>`}
        ${overlay(window, tracks, at, faults)}
      </div>
    </div>`,
    html`<time class="faint small"
        >${cursor == null && !paused ? "" : `${paused ? "Paused · " : ""}${clock(window.times[at])}`}</time
      >
      <div class="row push">
        ${iconButton(paused ? "play" : "pause", paused ? "Resume" : "Pause", pause)}${segments(
          "Time range",
          "range",
          RANGES.map(({ id, label }) => [id, label]),
        )}
      </div>`,
  );
}
