// The page's one live region.

import { fill, h } from "../dom.js";

const TOAST_MS = 6000;
const region = document.querySelector("#announcer");

/** Tells screen readers what others can see. */
export function announce(text) {
  fill(region, h("p", { class: "unseen" }, text));
}

/** Tells everyone, for a moment. */
export function toast(text) {
  const element = h("p", { class: "toast" }, text);
  fill(region, element);
  setTimeout(() => element.remove(), TOAST_MS);
}
