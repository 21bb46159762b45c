// A song's name and metadata, as results and the catalog show them.

import { h } from "../dom.js";
import { icon } from "./icons.js";

/** The title links to the song's `url`, which the server gives only when it is http(s). */
export function songName({ title, artist, url }, headingTag) {
  const name = url ? h("a", { href: url, target: "_blank", rel: "noreferrer" }, title, icon("outward")) : title;
  const byline = artist && h("p", { class: "muted" }, h("bdi", null, artist));
  return h("div", { class: "song-name" }, h(headingTag, null, h("bdi", null, name)), byline);
}

/** With `onPick(name, value)`, each detail is a button. */
export function songDetails({ artist, metadata, url }, onPick) {
  const chips = Object.entries(metadata)
    .filter(([, value]) => value !== url && value !== artist) // `songName` shows those
    .map(([name, value]) => {
      const words = [h("bdi", { class: "muted" }, name), " ", h("bdi", null, value)];
      if (!onPick) return h("span", { class: "chip", title: value }, words);
      const title = `Search only songs whose ${name} is ${value}`;
      return h("button", { type: "button", class: "chip", title, onclick: () => onPick(name, value) }, words);
    });
  return chips.length > 0 && h("div", { class: "chips" }, chips);
}
