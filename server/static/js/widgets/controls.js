import { h } from "../dom.js";
import { icon } from "./icons.js";

export function button(content, attributes) {
  return h("button", { type: "button", ...attributes, class: `button ${attributes?.class ?? ""}` }, content);
}

export function iconButton(name, label, onclick) {
  return button(icon(name), { class: "quiet round", "aria-label": label, title: label, onclick });
}

export function field(label, input) {
  return h("label", { class: "field" }, h("span", null, label), input);
}

export function viewHeading(title, ...text) {
  return h("div", { class: "view-heading" }, h("h1", null, title), h("p", { class: "muted" }, text));
}
