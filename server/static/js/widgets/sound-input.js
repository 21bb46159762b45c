// Where sound comes in: the microphone, a chosen or dropped file, or the device's own recorder.

import { microphoneObstacle, openMicrophone } from "../audio/microphone.js";
import { takeSpeaker } from "../audio/player.js";
import { Recording } from "../audio/recording.js";
import { fill, h } from "../dom.js";
import { checkSize, fileButton } from "./file-button.js";
import { icon } from "./icons.js";
import { livePitch } from "./live-pitch.js";
import { problemNotice } from "./notice.js";
import { playButton } from "./play-button.js";
import { recordButton } from "./record-button.js";

/**
 * Calls `onSound(file)` with each file and each finished recording. A view that works on a recording while it
 * runs passes `onRecording`, and gets recordings there instead. `buttons` are the view's other ways in.
 * `take(file)` acts as if the user had chosen that file; `reset()` forgets the sound, and ends a recording unused.
 */
export function soundInput({ prompt, maxS, maxBytes, onSound, onRecording, buttons }) {
  const obstacle = microphoneObstacle();
  const trace = livePitch();
  const control = recordButton({ prompt, maxS, onclick: toggle });
  const replay = h("div", { class: "replay" });
  const problem = h("div");
  const chooser = fileButton([icon("upload"), "Choose a file"], ([file]) => take(file), { class: "quiet" });
  const recorder = fileButton("Use the device’s recorder", ([file]) => take(file), {
    input: { accept: "audio/*", capture: "user" },
  });
  const ways = h("div", { class: "row ways" }, chooser, buttons);
  const element = h("div", { class: "card sound-input" }, trace.element, control.element, replay, problem, ways);
  let recording = null;
  let opening = false;

  function toggle() {
    if (obstacle) recorder.querySelector("input").click();
    else if (recording) recording.stop();
    else if (!opening) record();
  }

  async function record() {
    opening = true;
    takeSpeaker();
    reset();
    control.showOpening();
    try {
      follow(new Recording(await openMicrophone(), maxS));
    } catch (error) {
      control.showIdle();
      fill(problem, problemNotice(error, recorder));
    }
    opening = false;
  }

  function follow(started) {
    recording = started;
    control.showRecording(recording);
    recording.addEventListener("change", () => {
      if (recording !== started) return;
      if (!element.isConnected) return reset(); // the user has left the view
      trace.show(recording);
      if (recording.active) control.showRecording(recording);
      else finish();
    });
    onRecording?.(recording);
  }

  function finish() {
    const file = recording.wav();
    recording = null;
    control.showIdle();
    offerReplay(file, "Replay");
    if (!onRecording) onSound(file);
  }

  function reset() {
    const discarded = recording;
    recording = null;
    discarded?.stop();
    control.showIdle();
    trace.reset();
    fill(replay);
    fill(problem, obstacle && problemNotice(obstacle, recorder));
  }

  function take(file) {
    try {
      checkSize(file, maxBytes);
    } catch (error) {
      return fill(problem, problemNotice(error));
    }
    reset();
    offerReplay(file, file.name);
    onSound(file);
  }

  function offerReplay(file, label) {
    const audible = /^(audio|video)\/(?!.*mid)/.test(file.type);
    fill(replay, audible ? playButton({ label, source: () => ({ blob: file }) }) : h("p", { class: "muted" }, label));
  }

  reset();
  return { element, take, reset };
}
