// One take from the microphone. Its clock starts with the voice, so time spent drawing breath costs nothing.

import { estimatePitch, rms } from "./pitch.js";
import { wavFile } from "./wav.js";

const VOICE_CHUNKS = 4; // this many pitched chunks in a row are a voice
const LEAD_IN_CHUNKS = 6; // kept from before the voice, so that its first note is whole
const PATIENCE_S = 10; // with no voice by then, the take ends
const FAINT_RMS = 0.005;

/** Fires "change" after each chunk, and once more on stopping. */
export class Recording extends EventTarget {
  active = true;
  loudness = 0;
  #microphone;
  #maxS;
  #chunks = [];
  #midi = [];
  #start = null;

  constructor(microphone, maxS) {
    super();
    this.#microphone = microphone;
    this.#maxS = maxS;
    microphone.onChunk = (chunk) => this.#add(chunk);
    microphone.onLost = () => this.stop();
  }

  get heardVoice() {
    return this.#start !== null;
  }

  get faint() {
    return this.#chunks.every((chunk) => rms(chunk) < FAINT_RMS);
  }

  get durationS() {
    return this.contour.midi.length * this.#microphone.chunkS;
  }

  get contour() {
    return { step_s: this.#microphone.chunkS, midi: this.heardVoice ? this.#midi.slice(this.#start) : [] };
  }

  /** The take so far. Without a voice it is all that was heard, for the server to say what is wrong with it. */
  wav() {
    return wavFile(this.#chunks.slice(this.#start ?? 0), this.#microphone.rateHz);
  }

  /** Resolves to true once the take is that long, or to false once it has stopped. */
  async reaches(seconds) {
    while (this.active && this.durationS < seconds) {
      await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
    }
    return this.active;
  }

  stop() {
    if (!this.active) return;
    this.active = false;
    this.#microphone.close();
    this.dispatchEvent(new Event("change"));
  }

  #add(chunk) {
    if (!this.active) return;
    const { rateHz, chunkS } = this.#microphone;
    const length = this.#chunks.push(chunk);
    this.#midi.push(estimatePitch(chunk, rateHz));
    this.loudness = rms(chunk);
    if (length >= VOICE_CHUNKS && this.#midi.slice(-VOICE_CHUNKS).every(Boolean)) {
      this.#start ??= Math.max(0, length - VOICE_CHUNKS - LEAD_IN_CHUNKS);
    }
    const full = this.heardVoice ? this.durationS + chunkS > this.#maxS : length * chunkS > PATIENCE_S;
    if (full) this.stop();
    else this.dispatchEvent(new Event("change"));
  }
}
