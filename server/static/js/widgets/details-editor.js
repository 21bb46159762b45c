// Rows of name and value: a song's metadata, or a search's filters.

import { h } from "../dom.js";
import { button, iconButton } from "./controls.js";
import { icon } from "./icons.js";

/** `pairs()` gives the rows as `[name, value]`, less those left blank. */
export function detailsEditor({ legend, noun, initial = [], onChange = () => {} }) {
  const rows = h("div", { class: "stack tight" });
  const addButton = button([icon("add"), `Add a ${noun}`], {
    class: "quiet",
    onclick: () => add("", "").querySelector("input").focus(),
  });
  const element = h("fieldset", { class: "details-editor", onchange: onChange }, h("legend", null, legend), rows);
  const untouched = new WeakMap(); // a text box drops line breaks, so an unedited value is taken from here

  function box(label, value) {
    const input = h("input", { value, "aria-label": label, placeholder: label, autocapitalize: "none", dir: "auto" });
    untouched.set(input, value);
    input.oninput = () => untouched.delete(input);
    return input;
  }

  function add(name, value) {
    const remove = () => {
      row.remove();
      addButton.focus();
      onChange();
    };
    const cross = iconButton("close", `Remove ${noun} ${name}`.trim(), remove);
    const row = h("div", null, box("Name", name), box("Value", value), cross);
    rows.append(row);
    return row;
  }

  function pairs() {
    const text = (input) => untouched.get(input) ?? input.value.trim();
    return [...rows.children].map((row) => [...row.querySelectorAll("input")].map(text)).filter((pair) => pair.join(""));
  }

  element.append(addButton);
  for (const [name, value] of initial) add(name, value);
  return { element, add, pairs };
}
