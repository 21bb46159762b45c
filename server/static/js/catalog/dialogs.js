// Editing and deleting a song.

import { api, songPath } from "../api.js";
import { h } from "../dom.js";
import { Problem } from "../problem.js";
import { field } from "../widgets/controls.js";
import { detailsEditor } from "../widgets/details-editor.js";
import { formDialog } from "../widgets/dialog.js";

/** The boxes for a song's title and artist, and `values()` to read them. */
export function nameFields({ title = "", artist = "" } = {}) {
  const inputs = {
    title: h("input", { value: title, required: true, pattern: ".*\\S.*", dir: "auto" }),
    artist: h("input", { value: artist, dir: "auto" }),
  };
  return {
    elements: [field("Title", inputs.title), field("Artist", inputs.artist)],
    values: () => ({ title: inputs.title.value.trim(), artist: inputs.artist.value.trim() }),
  };
}

export function editSong(song, onDone) {
  const names = nameFields(song);
  const details = detailsEditor({ legend: "Details", noun: "detail", initial: Object.entries(song.metadata) });
  const hint = h("p", { class: "muted small" }, "Details can filter a search. One named “url” makes the title a link.");
  formDialog({
    title: "Edit song",
    body: [names.elements, details.element, hint],
    action: "Save",
    onSubmit: () => api.patch(songPath(song), { json: { ...names.values(), metadata: metadataOf(details.pairs()) } }),
    onDone,
  });
}

export function deleteSong(song, onDone) {
  formDialog({
    title: "Delete this song?",
    body: h("p", null, h("strong", null, h("bdi", null, song.title)), " will leave the catalog. This cannot be undone."),
    action: "Delete",
    onSubmit: () => api.delete(songPath(song)),
    onDone,
  });
}

function metadataOf(pairs) {
  const names = pairs.map(([name]) => name);
  if (names.includes("") || new Set(names).size < names.length) {
    throw new Problem("invalid", "Give each detail a name of its own.");
  }
  return Object.fromEntries(pairs);
}
