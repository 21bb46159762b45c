// A song's name, tags and metadata, as results and the catalog show them.

import { h } from "../dom.js";
import { label } from "../words.js";
import { icon } from "./icons.js";

/** The title links to the song's `url`, which the server gives only when it is http(s). */
export function songName({ title, artist, url }, headingTag) {
  const name = url ? h("a", { href: url, target: "_blank", rel: "noreferrer" }, title, icon("outward")) : title;
  const byline = artist && h("p", { class: "muted" }, h("bdi", null, artist));
  return h("div", { class: "song-name" }, h(headingTag, null, h("bdi", null, name)), byline);
}

/** With `onPick(name, value)`, each tag and detail is a button. */
export function songDetails({ artist, metadata, tags, url }, onPick) {
  function chip(kind, name, value, shown, hint) {
    const words = [h("bdi", { class: kind === "tag" ? "unseen" : "muted" }, name), " ", h("bdi", null, shown)];
    if (!onPick) return h("span", { class: `chip ${kind}`, title: hint }, words);
    const title = `Only songs whose ${name} is ${shown}`;
    return h("button", { type: "button", class: `chip ${kind}`, title, onclick: () => onPick(name, value) }, words);
  }

  const details = Object.entries(metadata).filter(([, value]) => value !== url && value !== artist); // in `songName`
  const chips = [
    ...Object.entries(tags).map(([name, tag]) => chip("tag", name, tag, label(tag), `Its ${name}, as a model hears it`)),
    ...details.map(([name, value]) => chip("detail", name, value, value, value)),
  ];
  return chips.length > 0 && h("div", { class: "chips" }, chips);
}
