// Choosing and dropping files.

import { h } from "../dom.js";
import { Problem } from "../problem.js";
import { megabytes } from "../words.js";
import { button } from "./controls.js";

/** A button that opens the file chooser. `input` holds attributes for the file input, such as `multiple`. */
export function fileButton(content, onFiles, { input: inputAttributes, ...attributes } = {}) {
  const input = h("input", { type: "file", hidden: true, ...inputAttributes });
  input.onchange = () => {
    const files = [...input.files];
    input.value = ""; // or the same file could not be chosen twice
    if (files.length) onFiles(files);
  };
  return h("span", { class: "file-button" }, button(content, { ...attributes, onclick: () => input.click() }), input);
}

/** Hands files dropped anywhere on the page to the view's file button. */
export function acceptDrops() {
  const target = () => document.querySelector("main input[type=file]:not([capture])");
  const holdsFiles = (event) => event.dataTransfer.types.includes("Files");
  const highlight = (on) => document.body.classList.toggle("dropping", on && Boolean(target()));
  addEventListener("dragover", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    highlight(true);
  });
  addEventListener("dragleave", () => highlight(false));
  addEventListener("drop", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    highlight(false);
    const input = target();
    if (!input) return;
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change"));
  });
}

/** Refuses a file that the server would refuse, before any of it is sent. */
export function checkSize(file, maxBytes) {
  if (file.size > maxBytes) throw new Problem("too_large", `The limit is ${megabytes(maxBytes)}.`);
}
