/** A uPlot chart as an element, so that it lives exactly as long as its place in the page. */

import uPlot from "../../vendor/uplot/dist/uPlot.esm.js";
import { html } from "../core/html.js";
import { theme } from "../core/theme.js";

/** The pixels to the left and right of every plot; the timeline's strips line up with them. */
export const GUTTER = { left: 64, right: 24 };

/**
 * @typedef {object} Series
 * @property {string} colour a property of the theme, such as `--good`
 * @property {"area" | "wash" | "line" | "dashes"} shape
 * @property {(number | null)[]} values
 *
 * @typedef {object} Plot
 * @property {string} id another id means other axes or series
 * @property {number} height
 * @property {number[]} x
 * @property {Series[]} series drawn in this order
 * @property {(value: number) => string} yLabel
 * @property {(value: number) => string} xLabel
 * @property {number[]} xTicks
 * @property {boolean} [xAxis]
 */

const ROUND_STEPS = [-4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8].flatMap((power) =>
  [1, 2, 5].map((digit) => Number(`${digit}e${power}`)),
);

/**
 * uPlot ends a line at its last value, which would leave out the step that this value stands for.
 * @param {(number | null)[]} values
 */
function withLastStep(values) {
  const last = values.findLastIndex((value) => value != null);
  return last < 0 || last === values.length - 1 ? values : values.with(last + 1, values[last]);
}

class ChartElement extends HTMLElement {
  /** @type {uPlot | null} */
  #chart = null;
  /** @type {Plot | null} */
  #plot = null;
  #built = "";
  #resizes = new ResizeObserver(() => this.#draw());

  /** @param {Plot} plot */
  set plot(plot) {
    if (plot === this.#plot) return;
    this.#plot = plot;
    this.style.height = `${plot.height}px`;
    if (this.#chart) this.#draw();
  }

  /** @param {string} name */
  set theme(name) {
    if (this.#chart && !this.#built.startsWith(name)) this.#draw();
  }

  connectedCallback() {
    this.#resizes.observe(this);
  }

  disconnectedCallback() {
    this.#resizes.disconnect();
    this.#chart?.destroy();
    this.#chart = null;
  }

  #draw() {
    const plot = this.#plot;
    if (!plot) return;
    const data = /** @type {uPlot.AlignedData} */ ([
      plot.x,
      ...plot.series.map(({ values }) => withLastStep(values)),
    ]);
    // The theme in force, which follows the one that is wanted only at the next drawing of the page.
    const wanted = [document.documentElement.dataset.theme, plot.id, this.clientWidth].join(" ");
    if (this.#chart && wanted === this.#built) {
      this.#chart.setData(data);
    } else {
      this.#chart?.destroy();
      this.#chart = new uPlot(this.#options(plot), data, this);
      this.#built = wanted;
    }
  }

  /**
   * A canvas cannot read the theme's properties, so the style engine resolves them.
   * @param {string} property
   */
  #colour(property, opacity = 1) {
    this.style.color = `var(${property})`;
    return getComputedStyle(this).color.replace(")", `, ${opacity})`);
  }

  /**
   * @param {Series} series
   * @returns {uPlot.Series}
   */
  #series({ colour, shape }) {
    const fill = { area: 0.999, wash: 0.16, line: 0, dashes: 0 }[shape];
    return {
      stroke: this.#colour(colour),
      fill: fill > 0 ? this.#colour(colour, fill) : undefined,
      width: shape === "area" ? 0 : 1.75,
      dash: shape === "dashes" ? [4, 3].map((length) => length * devicePixelRatio) : undefined,
      // A value lasts for its whole step, also when a gap follows.
      paths: uPlot.paths.stepped?.({ align: 1, alignGaps: 1 }),
      points: { show: false },
    };
  }

  /**
   * @param {Plot} plot
   * @returns {uPlot.Options}
   */
  #options(plot) {
    const axis = {
      stroke: this.#colour("--ink-faint"),
      font: `11px ${getComputedStyle(this).fontFamily}`,
      ticks: { show: false },
      grid: { stroke: this.#colour("--line"), width: 1 },
    };
    return {
      width: this.clientWidth,
      height: plot.height,
      padding: [8, GUTTER.right, plot.xAxis ? 0 : 8, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: { x: { time: false }, y: { range: (_, __, max) => [0, max > 0 ? max * 1.12 : 1] } },
      axes: [
        {
          ...axis,
          size: plot.xAxis ? 26 : 0,
          splits: () => this.#plot?.xTicks ?? [],
          // A narrow chart has room for every other label.
          values: ({ width }, ticks) =>
            ticks.map((tick, i) =>
              plot.xAxis && (width > 560 || i % 2 === 1) ? plot.xLabel(tick) : "",
            ),
        },
        {
          ...axis,
          size: GUTTER.left,
          space: 26,
          incrs: ROUND_STEPS,
          values: (_, ticks) => ticks.map(plot.yLabel),
        },
      ],
      series: [{}, ...plot.series.map((series) => this.#series(series))],
    };
  }
}

customElements.define("fusebox-chart", ChartElement);

/**
 * @param {Plot} plot
 * @param {string} label what a screen reader says for it
 */
export const chart = (plot, label) =>
  html`<fusebox-chart
    role="img"
    aria-label=${label}
    .plot=${plot}
    .theme=${theme()}
  ></fusebox-chart>`;
