// Tapping a tune on the piano. Each note lasts until the next, so only the taps' rhythm matters.

import { pluck, wakeSpeaker } from "../audio/player.js";
import { fill, h } from "../dom.js";
import { button } from "../widgets/controls.js";
import { icon } from "../widgets/icons.js";
import { playButton } from "../widgets/play-button.js";
import { pianoRoll } from "../widgets/roll.js";
import { count } from "../words.js";
import { piano } from "./piano.js";

const SHORTEST_S = 0.08;
const LONGEST_S = 1.5; // a longer wait is a hunt for the next key, not part of the tune
const LAST_NOTE_S = 0.5;

/** Gives the panel, hidden, and the button that shows it. */
export function tappingPanel(onSearch) {
  let taps = [];
  const keys = piano(tap);
  const picture = h("div");
  const buttons = [
    playButton({ label: "Play the tapped tune", round: true, source: () => ({ notes: notesOf(taps) }) }),
    button("Undo", { class: "quiet", onclick: () => setTaps(taps.slice(0, -1)) }),
    button("Clear", { class: "quiet", onclick: () => setTaps([]) }),
    button("Search", { class: "primary", onclick: () => onSearch(notesOf(taps)) }),
  ];
  const attributes = { class: "card stack tapping", hidden: true, onkeydown: keys.onkeydown };
  const element = h("div", attributes, picture, keys.element, h("div", { class: "row" }, buttons));
  const toggle = button([icon("keys"), "Tap the tune"], { class: "quiet", "aria-expanded": "false", onclick: flip });

  function flip() {
    wakeSpeaker(); // iOS does not count a key's press as a tap
    element.hidden = !element.hidden;
    toggle.setAttribute("aria-expanded", !element.hidden);
    if (element.hidden) return;
    keys.focus();
    element.scrollIntoView({ block: "nearest" });
  }

  function tap(midi) {
    pluck(midi);
    setTaps([...taps, { midi, atS: performance.now() / 1000 }]);
  }

  function setTaps(next) {
    taps = next;
    if (!taps.length) keys.focus(); // the button in use is about to be disabled
    buttons.forEach((control) => (control.disabled = !taps.length));
    const hint = h("p", { class: "roll muted" }, "Tap eight notes or more, in rhythm and in any key.");
    fill(picture, taps.length ? pianoRoll({ notes: notesOf(taps), label: count(taps.length, "note") }).element : hint);
  }

  setTaps([]);
  return { element, toggle };
}

function notesOf(taps) {
  let endS = 0;
  return taps.map(({ midi, atS }, i) => {
    const onset_s = endS;
    endS += taps[i + 1] ? Math.max(SHORTEST_S, Math.min(LONGEST_S, taps[i + 1].atS - atS)) : LAST_NOTE_S;
    return { midi, onset_s, offset_s: endS };
  });
}
