// The large button, with the line of text under it.

import { fill, h } from "../dom.js";
import { clock } from "../words.js";
import { icon } from "./icons.js";

export function recordButton({ prompt, maxS, onclick }) {
  const button = h("button", { type: "button", class: "record", onclick });
  const caption = h("p", { class: "record-caption" });
  const element = h("div", { class: "record-button" }, button, caption);

  function setState(state, iconName, label) {
    if (button.dataset.state === state) return;
    button.dataset.state = state;
    button.setAttribute("aria-label", label);
    fill(button, icon(iconName));
  }

  function showIdle() {
    setState("idle", "microphone", "Record");
    fill(caption, prompt);
  }

  function showOpening() {
    setState("opening", "busy", "Waiting for the microphone");
    fill(caption, "Waiting for the microphone…");
  }

  function showRecording({ heardVoice, durationS, loudness }) {
    setState("recording", "stop", "Stop recording");
    button.style.setProperty("--level", Math.min(1, 2.5 * Math.sqrt(loudness)));
    button.style.setProperty("--elapsed", durationS / maxS);
    fill(caption, heardVoice ? `Listening… ${clock(durationS)}` : "Go ahead, start when you like");
  }

  showIdle();
  return { element, showIdle, showOpening, showRecording };
}
