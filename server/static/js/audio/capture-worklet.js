// Runs on the audio thread: keeps one sample in `stride`, and posts them in chunks.

class Capture extends AudioWorkletProcessor {
  #seen = 0;
  #filled = 0;

  constructor({ processorOptions }) {
    super();
    this.stride = processorOptions.stride;
    this.chunk = new Float32Array(processorOptions.chunkLength);
  }

  process([[samples = []]]) {
    for (const sample of samples) {
      if (this.#seen++ % this.stride) continue;
      this.chunk[this.#filled++] = sample;
      if (this.#filled < this.chunk.length) continue;
      this.port.postMessage(this.chunk);
      this.#filled = 0;
    }
    return true;
  }
}

registerProcessor("capture", Capture);
