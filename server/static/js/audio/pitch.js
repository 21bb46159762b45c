// A quick pitch estimate (YIN). It draws the live line and notices the voice; the server tracks pitch by itself.

const LOWEST_HZ = 70;
const MOST_APERIODIC = 0.2;
const QUIETEST_RMS = 0.0005;

export const midiToHz = (midi) => 440 * 2 ** ((midi - 69) / 12);
const hzToMidi = (hz) => 69 + 12 * Math.log2(hz / 440);

export const rms = (samples) => Math.sqrt(samples.reduce((sum, sample) => sum + sample ** 2, 0) / samples.length);

/** The pitch of about 30 ms of sound as a fractional MIDI number, or 0 if it has none. */
export function estimatePitch(samples, rateHz) {
  if (rms(samples) < QUIETEST_RMS) return 0;
  const gaps = selfDifferences(samples, Math.ceil(rateHz / LOWEST_HZ));
  let total = gaps[1];
  for (let lag = 2; lag < gaps.length - 1; lag++) {
    const [before, gap, after] = [gaps[lag - 1], gaps[lag], gaps[lag + 1]];
    total += gap;
    if (gap < before && gap <= after && gap < (MOST_APERIODIC * total) / lag) {
      const period = lag + (before - after) / (2 * (before - 2 * gap + after));
      return hzToMidi(rateHz / period);
    }
  }
  return 0;
}

function selfDifferences(samples, longestLag) {
  return Float32Array.from({ length: longestLag + 1 }, (_, lag) => {
    let sum = 0;
    for (let i = 0; i < samples.length - longestLag; i++) sum += (samples[i] - samples[i + lag]) ** 2;
    return sum;
  });
}
