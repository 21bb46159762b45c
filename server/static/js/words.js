// Numbers as people say them.

const NOTE_NAMES = ["C", "C♯", "D", "E♭", "E", "F", "F♯", "G", "A♭", "A", "B♭", "B"];

export const noteName = (midi) => `${NOTE_NAMES[midi % 12]}${Math.floor(midi / 12) - 1}`;

export const number = (value) => value.toLocaleString("en");

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const label = (tag) => tag.replaceAll("_", " ");

export const megabytes = (bytes) => `${number(Math.round((bytes / 2 ** 20) * 10) / 10)} MB`;

export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** Only a result that the server trusts (`sure`) is called likely. */
export function confidenceWords(confidence, sure) {
  if (sure) return confidence >= 0.97 ? "Almost certain" : "Very likely";
  if (confidence >= 0.4) return "Could well be";
  return confidence >= 0.1 ? "Possible" : "Long shot";
}

export function transpositionWords(semitones) {
  const size = Math.round(Math.abs(semitones));
  if (size === 0) return "at the same pitch";
  const [octaves, rest] = [Math.floor(size / 12), size % 12];
  const parts = [octaves && count(octaves, "octave"), rest && count(rest, "semitone")];
  return `${parts.filter(Boolean).join(" and ")} ${semitones > 0 ? "higher" : "lower"}`;
}
