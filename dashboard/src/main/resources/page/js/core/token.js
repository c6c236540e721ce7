/**
 * The secret for the API. It moves from the link to this tab's session storage at once, so that it
 * is in no link that the user shares, and no other port of this host can read it.
 */

import { amend, param } from "./route.js";

const KEY = "fusebox.token";
const tabs = new BroadcastChannel(KEY);

export const token = () => sessionStorage.getItem(KEY);

/** @param {string} value */
export const keepToken = (value) => sessionStorage.setItem(KEY, value);

/**
 * The token in a pasted link, or the text itself if it is no link.
 * @param {string} text
 */
export function tokenIn(text) {
  const written = /[#&]token=([^&]*)/.exec(text)?.[1];
  // A "+" is part of many generated secrets; a query parser would read it as a space.
  return written === undefined
    ? text.trim()
    : (new URLSearchParams(`token=${written.replaceAll("+", "%2B")}`).get("token") ?? "").trim();
}

/** Takes the token out of the address bar, and says whether there was one. */
export function takeTokenFromLink() {
  if (!param("token")) return false;
  keepToken(tokenIn(location.hash));
  amend({ token: null });
  return true;
}

/** Gives a token that has just worked to the tabs of this origin that are waiting for one. */
export const offerToken = () => tabs.postMessage(token());

/**
 * Lets a link that is opened in a new tab work at once, and one unlocking open every tab.
 * @param {() => boolean} locked whether this tab lacks a token that works
 * @param {() => void} onToken
 */
export function shareTokenBetweenTabs(locked, onToken) {
  tabs.addEventListener("message", ({ data }) => {
    if (data === null) {
      if (!locked() && token()) offerToken();
    } else if (locked() && data !== token()) {
      keepToken(data);
      onToken();
    }
  });
  if (!token()) tabs.postMessage(null);
}
