// Two octaves of keys, one above the other, played by touch, mouse or the computer's keyboard.

import { h } from "../dom.js";
import { isBlackKey } from "../widgets/roll.js";
import { noteName } from "../words.js";

const LOWEST_MIDI = 60;
const LETTERS = [..."ZSXDCVGBHNJMQ2W3ER5T6Y7U"]; // by position on the keyboard, whatever its language
const CODES = LETTERS.map((letter) => (/\d/.test(letter) ? `Digit${letter}` : `Key${letter}`));
const ARROWS = { ArrowLeft: -1, ArrowRight: 1, ArrowDown: -12, ArrowUp: 12 };

/** `onkeydown` is for the parent to attach, so that letters play wherever in it the focus is. */
export function piano(onNote) {
  const keys = LETTERS.map((letter, i) => {
    const attributes = {
      type: "button",
      class: isBlackKey(LOWEST_MIDI + i) ? "black" : "white",
      "aria-label": noteName(LOWEST_MIDI + i),
      "aria-keyshortcuts": letter,
      tabindex: i === 0 ? 0 : -1,
      onpointerdown: () => press(i), // rhythm is in the press, and a click comes only with the release
      onclick: (event) => event.detail === 0 && press(i),
    };
    return h("button", attributes);
  });
  const octaves = [keys.slice(0, 12), keys.slice(12)].map((octave) => h("div", null, octave));
  const element = h("div", { class: "piano", role: "toolbar", "aria-label": "Piano keys" }, octaves);

  function press(i) {
    keys[i].animate([{ background: "var(--accent)" }, {}], 350);
    onNote(LOWEST_MIDI + i);
  }

  function onkeydown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const from = keys.indexOf(event.target);
    const next = from >= 0 && keys[from + ARROWS[event.key]];
    if (next) {
      event.preventDefault();
      keys.forEach((key) => (key.tabIndex = key === next ? 0 : -1));
      next.focus();
    } else if (CODES.includes(event.code) && !event.repeat) {
      press(CODES.indexOf(event.code));
    }
  }

  return { element, onkeydown, focus: () => keys.find((key) => key.tabIndex === 0).focus() };
}
