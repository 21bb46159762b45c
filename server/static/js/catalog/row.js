// One song in a list.

import { songSound } from "../audio/song.js";
import { fill, h } from "../dom.js";
import { listenerButtons } from "../recommend/buttons.js";
import { toast } from "../widgets/announcer.js";
import { iconButton } from "../widgets/controls.js";
import { playButton } from "../widgets/play-button.js";
import { songDetails, songName } from "../widgets/song.js";
import { clock } from "../words.js";
import { deleteSong, editSong } from "./dialogs.js";

/** `note` goes under the name. A `brief` row has no details. */
export function songRow(song, options) {
  const { editable, onDeleted, onRated, note, brief } = options;
  const time = h("span", { class: "muted small time" }, clock(song.duration_s));
  const play = playButton({
    label: `Play ${song.title}`,
    round: true,
    source: () => songSound(song),
    onTime: (seconds) => fill(time, clock(seconds ?? song.duration_s)),
  });
  const edit = iconButton("edit", `Edit ${song.title}`, () => editSong(song, saved));
  const remove = iconButton("bin", `Delete ${song.title}`, () => deleteSong(song, deleted));
  const aside = note && h("p", { class: "because small" }, note);
  const words = h("div", { class: "stack tight" }, songName(song, "h2"), aside, !brief && songDetails(song));
  const tools = h("div", { class: "tools" }, listenerButtons(song, onRated), editable && [edit, remove]);
  const element = h("li", { class: "song" }, play, words, time, tools);

  function saved(changed) {
    const row = songRow(changed, options);
    element.replaceWith(row);
    row.querySelector(".icon-edit").parentElement.focus();
    toast(`Saved “${changed.title}”.`);
  }

  function deleted() {
    toast(`Deleted “${song.title}”.`);
    onDeleted();
  }

  return element;
}
