// When to search during a hum. The server's confidence is calibrated for exactly this schedule.

import { Problem } from "../problem.js";

const FIRST_S = 3;
const EVERY_S = 1;
export const LONGEST_S = 15;

// Failures that a little more humming, or a second's wait, may cure.
const PASSING = new Set(["too_short", "silent", "no_melody", "busy", "rate_limited"]);

/** Sends the whole hum so far, one request at a time, and resolves to the first sure reply or else the last. */
export async function searchWhileHumming(recording, search, onGuess) {
  let dueS = FIRST_S;
  try {
    while (await recording.reaches(dueS)) {
      dueS = recording.durationS + EVERY_S;
      const reply = await search(recording.wav()).catch((error) => {
        if (!PASSING.has(error.code)) throw error;
      });
      if (reply?.match) return reply;
      if (reply && recording.active) onGuess(reply);
    }
  } finally {
    recording.stop();
  }
  return search(recording.wav()).catch((error) => {
    throw explained(error, recording);
  });
}

// The server sees only a file. That it came from a microphone says more about the cause.
function explained(error, recording) {
  if (error.code === "empty") return new Problem("too_short");
  if (error.code !== "no_melody" || !recording.faint) return error;
  return new Problem("silent", "Move closer to the microphone, and check that it is not muted.");
}
