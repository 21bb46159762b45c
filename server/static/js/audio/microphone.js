// The microphone, as chunks of mono samples at little over 16 kHz, whatever rate the device runs at.

import { Problem } from "../problem.js";

const ENOUGH_HZ = 16000;
const CHUNK_S = 0.032;
// These are made for speech, and erase a steady hum as noise.
const UNPROCESSED = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
const CODES = {
  NotAllowedError: "microphone_refused",
  SecurityError: "microphone_refused",
  NotFoundError: "microphone_absent",
};

/** Why this page can never record, or null if it may. */
export function microphoneObstacle() {
  if (!isSecureContext) return new Problem("insecure");
  return navigator.mediaDevices && window.AudioWorkletNode ? null : new Problem("microphone_absent");
}

/** Call it inside a tap, as iOS starts audio nowhere else. Set `onChunk` and `onLost` on what it resolves to. */
export async function openMicrophone() {
  const context = new AudioContext();
  context.resume();
  let stream;
  const close = () => {
    stream?.getTracks().forEach((track) => track.stop());
    context.close();
  };
  try {
    stream = await navigator.mediaDevices.getUserMedia({ audio: UNPROCESSED });
    await context.audioWorklet.addModule(new URL("capture-worklet.js", import.meta.url));
    return Object.assign(capture(context, stream), { close });
  } catch (error) {
    close();
    throw new Problem(CODES[error.name] ?? "microphone_failed");
  }
}

function capture(context, stream) {
  const stride = Math.max(1, Math.floor(context.sampleRate / ENOUGH_HZ));
  const rateHz = Math.round(context.sampleRate / stride);
  const chunkLength = Math.round(rateHz * CHUNK_S);
  const microphone = { rateHz, chunkS: chunkLength / rateHz };
  const worklet = new AudioWorkletNode(context, "capture", {
    channelCount: 1,
    channelCountMode: "explicit",
    processorOptions: { stride, chunkLength },
  });
  worklet.port.onmessage = ({ data }) => microphone.onChunk(data);
  stream.getTracks()[0].onended = () => microphone.onLost();
  // Dropping samples would fold high sounds down among the low ones, so those go first.
  const lowPass = () => new BiquadFilterNode(context, { frequency: 0.4 * rateHz, Q: -3 });
  const source = context.createMediaStreamSource(stream);
  source.connect(lowPass()).connect(lowPass()).connect(worklet).connect(context.destination);
  return microphone;
}
