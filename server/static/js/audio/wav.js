const HEADER_BYTES = 44;

/** Chunks of samples in -1..1 as a mono 16-bit WAV file. */
export function wavFile(chunks, rateHz) {
  const dataBytes = 2 * chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  const header = new DataView(new ArrayBuffer(HEADER_BYTES));
  const text = (at, letters) => new TextEncoder().encodeInto(letters, new Uint8Array(header.buffer, at));
  text(0, "RIFF");
  header.setUint32(4, HEADER_BYTES - 8 + dataBytes, true);
  text(8, "WAVEfmt ");
  header.setUint32(16, 16, true); // bytes of format
  header.setUint16(20, 1, true); // PCM
  header.setUint16(22, 1, true); // channels
  header.setUint32(24, rateHz, true);
  header.setUint32(28, 2 * rateHz, true); // bytes a second
  header.setUint16(32, 2, true); // bytes a sample
  header.setUint16(34, 16, true); // bits a sample
  text(36, "data");
  header.setUint32(40, dataBytes, true);
  const data = chunks.map((chunk) => Int16Array.from(chunk, (sample) => 32767 * Math.max(-1, Math.min(1, sample))));
  return new File([header, ...data], "recording.wav", { type: "audio/wav" });
}
