/**
 * Draws, and if that takes away the control that had the focus, moves the focus to the region that
 * held it. Otherwise the keyboard would start again from the top of the page.
 * @param {() => void} draw
 */
export function keepingFocus(draw) {
  const focused = document.activeElement;
  /** @type {HTMLElement[]} */
  const regions = [];
  for (let at = focused?.parentElement; at; at = at.parentElement) {
    if (at.matches("section, header, main")) regions.push(at);
  }
  draw();
  if (!focused || focused.isConnected) return;
  const next =
    regions.find(({ isConnected }) => isConnected) ??
    /** @type {HTMLElement | null} */ (document.querySelector(".sign-in input")) ??
    document.querySelector("main");
  if (next && next.tabIndex < 0) next.tabIndex = -1;
  next?.focus({ preventScroll: true });
}
