// Plays notes and recordings, one sound at a time.

import { Problem } from "../problem.js";
import { midiToHz } from "./pitch.js";

const HARMONICS = [0, 1, 0.45, 0.25, 0.1, 0.05];
const VOLUME = 0.35;
const DELAY_S = 0.05; // time to schedule a sound before it is due

let context;
let playing;

/** Call it inside a tap, as iOS starts audio nowhere else. */
export function wakeSpeaker() {
  context ??= new AudioContext();
  context.resume();
}

/** Silences whatever plays, and returns the controller that in turn silences the next sound. */
export function takeSpeaker() {
  playing?.abort();
  playing = new AbortController();
  return playing;
}

/**
 * Plays `notes`, a recording (`blob`) or both, until the end or until `turn` (from `takeSpeaker`) is aborted.
 * Aborts `turn` at the end. Resolves to a function that tells the position: in the notes' own time, or for an excerpt
 * from its `startS` on.
 */
export async function play({ notes = [], blob, startS = 0 }, turn) {
  const buffer = blob && (await decode(blob));
  turn.signal.throwIfAborted();
  const zeroS = context.currentTime + DELAY_S - (buffer ? 0 : (notes[0]?.onset_s ?? 0));
  const endS = Math.max(buffer?.duration ?? 0, (notes.at(-1)?.offset_s ?? 0) + 0.1);
  const sources = [synthesize(notes, zeroS)];
  if (buffer) {
    sources.push(new AudioBufferSourceNode(context, { buffer }));
    sources[1].connect(context.destination);
    sources[1].start(zeroS);
  }
  sources[0].stop(zeroS + endS);
  sources[0].onended = () => turn.abort();
  turn.signal.addEventListener("abort", () => sources.forEach((source) => source.stop()));
  return () => startS + context.currentTime - zeroS;
}

/** Sounds one short note at once, over anything else. */
export function pluck(midi) {
  wakeSpeaker();
  synthesize([{ midi, onset_s: 0, offset_s: 0.3 }], context.currentTime).stop(context.currentTime + 0.5);
}

// A melody has one note at a time, so one oscillator plays a song of any length.
function synthesize(notes, zeroS) {
  const oscillator = new OscillatorNode(context, { periodicWave: new PeriodicWave(context, { imag: HARMONICS }) });
  const amplifier = new GainNode(context, { gain: 0 });
  for (const note of notes) {
    const [onsetS, lengthS] = [zeroS + note.onset_s, note.offset_s - note.onset_s];
    oscillator.frequency.setValueAtTime(midiToHz(note.midi), onsetS);
    amplifier.gain.setTargetAtTime(VOLUME, onsetS, 0.005);
    amplifier.gain.setTargetAtTime(VOLUME / 3, onsetS + Math.min(0.03, lengthS / 4), 0.3);
    amplifier.gain.setTargetAtTime(0, onsetS + Math.max(lengthS - 0.05, lengthS / 2), 0.015);
  }
  oscillator.connect(amplifier).connect(context.destination);
  oscillator.start();
  return oscillator;
}

async function decode(blob) {
  try {
    return await context.decodeAudioData(await blob.arrayBuffer());
  } catch {
    throw new Problem("unplayable", "This browser cannot play that kind of file.");
  }
}
