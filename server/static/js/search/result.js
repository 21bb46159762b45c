// One song that the hum may be.

import { api } from "../api.js";
import { songSound } from "../audio/song.js";
import { h } from "../dom.js";
import { listenerButtons } from "../recommend/buttons.js";
import { playButton } from "../widgets/play-button.js";
import { pianoRoll } from "../widgets/roll.js";
import { songDetails, songName } from "../widgets/song.js";
import { clock, confidenceWords, number, transpositionWords } from "../words.js";

const MOST_NAMED = 5;

/** One line, which fits under the button on a phone and has nothing to play into the microphone. */
export function guessLine(result) {
  return h("li", { class: "guess" }, songName(result, "h3"), confidenceBadge(result, false));
}

export function resultCard(result, { sure, onFilter }) {
  const { notes, title } = result;
  const contour = { ...result.hum, start_s: result.start_s };
  const roll = pianoRoll({ notes, contour, label: `Your hum laid over the notes of ${title}` });
  const label = `Play the passage of ${title}`;
  const play = playButton({ label, round: true, source: () => songSound(result, result), onTime: roll.showTime });
  const legend = ["song", "you"].map((name) => h("span", { class: `legend-${name}` }, name));
  return h(
    "li",
    { class: `card stack result ${sure ? "sure" : ""}` },
    h("div", { class: "result-head" }, play, songName(result, "h3"), confidenceBadge(result, sure)),
    h("div", null, roll.element, h("p", { class: "legend muted", "aria-hidden": "true" }, legend)),
    facts(result),
    songDetails(result, onFilter),
    result.also.length > 0 && sameMelody(result.also),
    api.status.access !== "search" && h("div", { class: "tools" }, listenerButtons(result)),
  );
}

function confidenceBadge({ confidence }, sure) {
  return h("p", { class: "confidence" }, confidenceWords(confidence, sure));
}

function facts({ start_s, end_s, bar, key, transpose_semitones }) {
  const fact = (name, value) => h("div", null, h("dt", { class: "muted" }, name), h("dd", null, value));
  const from = bar === null ? "" : `, from ${bar ? `bar ${bar}` : "the pickup"}`;
  return h(
    "dl",
    { class: "facts" },
    fact("Where", `${clock(start_s)}–${clock(end_s)}${from}`),
    fact("Key", key),
    fact("You were", transpositionWords(transpose_semitones)),
  );
}

function sameMelody(songs) {
  const names = songs.map(({ title, artist }) => h("bdi", null, artist ? `${title} (${artist})` : title));
  const listed = (some) => some.map((name, i) => [i > 0 && ", ", name]);
  const rest = names.slice(MOST_NAMED);
  return h(
    "div",
    { class: "also" },
    h("span", { class: "muted" }, "Same melody: "),
    listed(names.slice(0, MOST_NAMED)),
    rest.length > 0 && h("details", null, h("summary", null, `${number(rest.length)} more`), listed(rest)),
  );
}
