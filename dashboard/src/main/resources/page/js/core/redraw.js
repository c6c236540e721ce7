/** The page is one function of its state. Whoever changes state calls `redraw`. */

let draw = () => {};
let scheduled = false;

/** @param {() => void} drawPage */
export function drawWith(drawPage) {
  draw = drawPage;
  draw();
}

/** Draws once before the next paint, however often it is called; a hidden tab draws nothing. */
export function redraw() {
  if (scheduled) return;
  scheduled = true;
  requestAnimationFrame(() => {
    scheduled = false;
    draw();
  });
}
