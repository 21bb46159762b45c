// One song in the catalog's list.

import { api, songPath } from "../api.js";
import { fill, h } from "../dom.js";
import { toast } from "../widgets/announcer.js";
import { iconButton } from "../widgets/controls.js";
import { playButton } from "../widgets/play-button.js";
import { songDetails, songName } from "../widgets/song.js";
import { clock } from "../words.js";
import { deleteSong, editSong } from "./dialogs.js";

export function songRow(song, { editable, onDeleted }) {
  const time = h("span", { class: "muted small time" }, clock(song.duration_s));
  const play = playButton({
    label: `Play ${song.title}`,
    round: true,
    source: () => api.get(`${songPath(song)}/notes`),
    onTime: (seconds) => fill(time, clock(seconds ?? song.duration_s)),
  });
  const edit = iconButton("edit", `Edit ${song.title}`, () => editSong(song, saved));
  const remove = iconButton("bin", `Delete ${song.title}`, () => deleteSong(song, deleted));
  const words = h("div", { class: "stack tight" }, songName(song, "h2"), songDetails(song));
  const element = h("li", { class: "song" }, play, words, time, editable && h("div", { class: "tools" }, edit, remove));

  function saved(changed) {
    const row = songRow(changed, { editable, onDeleted });
    element.replaceWith(row);
    row.querySelector(".tools button").focus();
    toast(`Saved “${changed.title}”.`);
  }

  function deleted() {
    toast(`Deleted “${song.title}”.`);
    onDeleted();
  }

  return element;
}
