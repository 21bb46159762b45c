// What a song's play button plays.

import { api, songPath } from "../api.js";

/**
 * A passage of the song's recording, for a visitor who may hear that; otherwise, or if it is gone, the passage's notes.
 * With no `passage`, it is from the song's first note on.
 */
export async function songSound(song, passage) {
  const { notes, start_s = notes[0].onset_s, end_s } = passage ?? (await api.get(`${songPath(song)}/notes`));
  if (!song.recorded || !api.status.excerpts) return { notes };
  const query = { start_s, end_s: end_s ?? [] };
  try {
    return { blob: await api.get(`${songPath(song)}/excerpt`, { query, as: "blob" }), startS: start_s };
  } catch (error) {
    if (error.code !== "no_recording") throw error;
    return { notes };
  }
}
