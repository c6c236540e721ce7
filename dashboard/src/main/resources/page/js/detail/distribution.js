/** How long calls took since the start, on a logarithmic axis, so that a second hump shows. */

import { call } from "../core/api.js";
import { count, latency, plural } from "../core/format.js";
import { html } from "../core/html.js";
import { shortName } from "../core/names.js";
import { card } from "../parts/card.js";
import { button } from "../parts/controls.js";
import { download } from "../parts/copy.js";
import { swatch } from "../parts/pill.js";
import { reported } from "../parts/toasts.js";

/** @import { Detail, Spread } from "../core/model.js" */

const BARS = 56;
const HEIGHT = 30;
const PERCENTILES = /** @type {const} */ (["p50", "p90", "p99", "max"]);

/**
 * Heights follow the square root of the count, so that a thin tail stays visible.
 * @param {Spread} spread
 * @param {number} low the power of ten, in milliseconds, at the left edge
 * @param {number} high
 */
function bars({ bins }, low, high) {
  const counts = Array.from({ length: BARS }, () => 0);
  for (const bin of bins) {
    const place = Math.floor((BARS * (Math.log10(bin.upToMs) - low)) / (high - low));
    counts[Math.min(BARS - 1, Math.max(0, place))] += bin.count;
  }
  const most = Math.max(...counts);
  return counts
    .map((calls, i) =>
      calls > 0
        ? `M${i} ${HEIGHT}v-${Math.max(1.5, HEIGHT * Math.sqrt(calls / most))}h.8V${HEIGHT}`
        : "",
    )
    .join("");
}

/**
 * Saves a target's latencies as an HdrHistogram log.
 * @param {string} target
 */
function logButton(target) {
  const file = `${shortName(target).replace(/[^\p{L}\p{N}.]+/gu, "-")}.hlog`;
  const save = async () =>
    download(file, await (await call("GET", "hlog", { query: { target } })).text());
  return button({
    label: "Download .hlog",
    icon: "download",
    look: "compact",
    onClick: reported(`Saved the latencies as ${file}.`, save),
  });
}

/** @param {Detail} detail */
export function distribution({ target, ok, failed, fallback }) {
  const kinds = [
    { label: "Successes", colour: "--good", spread: ok },
    { label: "Failures", colour: "--bad", spread: failed },
    { label: "Fallbacks", colour: "--info", spread: fallback },
  ].filter(({ spread }) => spread.latency.count > 0);
  const since = html`<span class="faint small push">since the start</span>`;
  if (kinds.length === 0)
    return card(
      "Latency distribution",
      html`<p class="card-body faint">No call has finished yet.</p>`,
      since,
    );
  const powers = kinds.flatMap(({ spread }) =>
    spread.bins.map(({ upToMs }) => Math.log10(Math.max(upToMs, 1e-5))),
  );
  const low = Math.floor(Math.min(...powers));
  const high = Math.max(low + 1, Math.ceil(Math.max(...powers)));
  const ticks = Array.from({ length: high - low + 1 }, (_, i) =>
    high - low > 6 && i % 2 === 1 ? "" : latency(10 ** (low + i)),
  );
  return card(
    "Latency distribution",
    html`<div class="card-body distribution">
      ${kinds.map(
        ({ label, colour, spread }) =>
          html`<div>
            <div class="row small">
              ${swatch(colour)}<strong>${label}</strong
              ><span class="faint push">${count(spread.latency.count)}</span>
            </div>
            <svg
              viewBox="0 0 ${BARS} ${HEIGHT}"
              preserveAspectRatio="none"
              role="img"
              aria-label="Histogram of ${plural(spread.latency.count, "call")}"
              .style=${`fill:var(${colour})`}
            >
              <path d=${bars(spread, low, high)} />
            </svg>
            <div class="ticks" aria-hidden="true">
              ${ticks.map((tick) => html`<span>${tick}</span>`)}
            </div>
            <dl class="row small">
              ${PERCENTILES.map(
                (key) =>
                  html`<div>
                    <dt class="faint">${key}</dt>
                    <dd>${latency(spread.latency[key])}</dd>
                  </div>`,
              )}
            </dl>
          </div>`,
      )}
      <div>${logButton(target.name)}</div>
    </div>`,
    since,
  );
}
