// The fit and its parts, and each syllable under its note.

import { h, svg } from "../dom.js";
import { playButton } from "../widgets/play-button.js";
import { count, noteName } from "../words.js";

const USUAL_NOTE_REM = 1.5;
const WIDEST_REM = 7;
const BAR_PERCENT = 14; // of the height that the notes are drawn in

export const percent = (share) => `${Math.round(100 * share)}%`;

export function verdictCard(answer) {
  const { syllables, notes, clashes } = answer;
  const kinds = Object.keys(clashes);
  const draw = noteDrawer(notes);
  const cells = new Map(syllables.map((one) => [one, cell(one, draw(one.notes), kinds.indexOf(one.clash) + 1)]));
  const verses = syllables.at(-1).verse + 1;
  const counts = `${count(syllables.length, "syllable")} on ${count(notes.length, "note")}`;

  function cell({ text, stressed, clash, notes: places }, picture, mark) {
    const title = `${places.map((place) => noteName(notes[place].midi)).join(" ")}${clash ? `: ${clashes[clash]}` : ""}`;
    const label = h("span", null, h(stressed ? "b" : "span", null, text), clash && h("sup", null, mark));
    return h("span", { class: clash ? "syllable clash" : "syllable", title }, picture, label);
  }

  function follow(seconds) {
    for (const [{ notes: places }, element] of cells) {
      const sounding = seconds !== null && seconds >= notes[places[0]].onset_s && seconds < notes[places.at(-1)].offset_s;
      element.classList.toggle("sounding", sounding);
    }
  }

  const word = (parts) => h("span", { class: "word" }, parts.map((one) => cells.get(one)));
  const line = (parts) => h("p", { class: "lyric-line" }, runs(parts, "word").map((run) => [word(run), " "]));
  const explain = (kind) => {
    const marked = new Set(syllables.filter((one) => one.clash === kind).map((one) => `“${one.text}”`));
    return h("li", null, h("b", null, [...marked].slice(0, 6).join(", "), marked.size > 6 && "…"), `: ${clashes[kind]}`);
  };

  return h(
    "section",
    { class: "card stack lyrics-verdict" },
    h("h2", null, answer.summary),
    h(
      "div",
      { class: "gauges" },
      gauge("Fit", answer.fit, "overall"),
      gauge("Rhythm", answer.rhythm, verses > 1 ? `${counts}, sung ${verses} times` : counts),
      gauge("Emotion", answer.emotion, moods(answer), NEUTRAL_FROM),
    ),
    h("div", { class: "stack tight" }, runs(syllables, "line").map(line)),
    kinds.length ? h("ol", { class: "small" }, kinds.map(explain)) : h("p", { class: "small" }, "No syllable clashes."),
    h(
      "div",
      { class: "row" },
      playButton({ label: "Play the tune", source: () => ({ notes }), onTime: follow }),
      h("span", { class: "muted small" }, "Stressed syllables are bold."),
    ),
  );
}

const NEUTRAL_FROM = 0.4; // words with no emotion score about one half, which is no fault

const moods = (answer) => `${answer.lyrics_emotion ?? "neutral"} words, ${answer.melody_emotion ?? "neutral"} tune`;

function gauge(name, share, remark, goodFrom = 0.5) {
  const bar = h("progress", { value: share, "aria-hidden": "true", class: share >= goodFrom && "good" });
  return h("div", null, h("p", null, `${name} `, h("b", null, percent(share))), bar, h("p", { class: "muted small" }, remark));
}

/** Neighbours that agree on a key, gathered into lists. */
function runs(syllables, key) {
  const gathered = [];
  for (const one of syllables) {
    if (gathered.at(-1)?.[0][key] === one[key]) gathered.at(-1).push(one);
    else gathered.push([one]);
  }
  return gathered;
}

/** Draws a syllable's notes as in a piano roll: wider when longer, and all to one scale of pitch. */
function noteDrawer(notes) {
  const pitches = notes.map((note) => note.midi);
  const [low, high] = [Math.min(...pitches) - 1, Math.max(...pitches) + 1];
  const lengthsS = notes.map((note) => note.offset_s - note.onset_s).sort((a, b) => a - b);
  const usualS = Math.max(lengthsS[lengthsS.length >> 1], 0.001);
  return (places) => {
    const fromS = notes[places[0]].onset_s;
    const spanS = Math.max(notes[places.at(-1)].offset_s - fromS, 0.001);
    const bars = places.map((place) => {
      const { midi, onset_s, offset_s } = notes[place];
      const [x, width] = [percent((onset_s - fromS) / spanS), percent((offset_s - onset_s) / spanS)];
      const y = `${((100 - BAR_PERCENT) * (high - midi)) / (high - low)}%`;
      return svg("rect", { x, y, width, height: `${BAR_PERCENT}%`, rx: 3 });
    });
    const picture = svg("svg", { "aria-hidden": "true" }, bars);
    picture.style.width = `${Math.min((USUAL_NOTE_REM * spanS) / usualS, WIDEST_REM)}rem`;
    return picture;
  };
}
