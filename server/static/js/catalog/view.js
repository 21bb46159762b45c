// The catalog view: find, listen, add, edit and delete.

import { h } from "../dom.js";
import { viewHeading } from "../widgets/controls.js";
import { fileButton } from "../widgets/file-button.js";
import { icon } from "../widgets/icons.js";
import { tagPickers } from "../widgets/tag-pickers.js";
import { songList } from "./list.js";
import { uploadQueue } from "./uploads.js";

const TYPING_PAUSE_MS = 200;

export function createView(status) {
  const editable = status.access === "write";
  const list = songList(editable);
  const tags = tagPickers(() => list.load({ where: tags.where(), offset: 0 }));
  const uploads = uploadQueue({ maxBytes: status.limits.upload_bytes, onAdded: load });
  const label = "Find a title or an artist";
  const box = h("input", { type: "search", "aria-label": label, placeholder: label, oninput: findSoon });
  const add = fileButton([icon("add"), "Add songs"], uploads.add, { class: "primary", input: { multiple: true } });
  let timer;

  function findSoon() {
    clearTimeout(timer);
    timer = setTimeout(() => list.load({ q: box.value.trim(), offset: 0 }), TYPING_PAUSE_MS);
  }

  function load() {
    tags.load();
    list.load();
  }

  load();
  const hint = editable
    ? "Takes recordings and scores, chosen or dropped here."
    : "Sign in as its owner to add, edit or delete songs.";
  return h(
    "div",
    { class: "narrow" },
    viewHeading("Catalog", hint),
    h(
      "div",
      { class: "stack" },
      h("div", { class: "row" }, h("div", { class: "finder", role: "search" }, icon("search"), box), editable && add),
      tags.element,
      uploads.element,
      list.element,
    ),
  );
}
