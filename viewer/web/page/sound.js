// Queues the mixer's samples for the speakers.

/** The least and the most that is queued, in seconds. Slow frames need more, to leave no gap. */
const [LEAST_LEAD, MOST_LEAD] = [0.08, 0.5];

let context;
let queuedUntil = 0;
let lastAsked = 0;

/** A browser lets a page make sound only after a click or a key. */
export function startSoundOnGesture() {
  const start = () => (context ??= new AudioContext()).resume();
  for (const kind of ["mousedown", "keydown"]) addEventListener(kind, start);
}

/** How many frames to mix now and at what rate, or null if nothing would play them. */
export function soundWanted() {
  if (context?.state !== "running" || document.hidden) return null;
  const now = context.currentTime;
  const lead = Math.min(Math.max(2 * (now - lastAsked), LEAST_LEAD), MOST_LEAD);
  [lastAsked, queuedUntil] = [now, Math.max(queuedUntil, now)];
  return [Math.max(Math.round((now + lead - queuedUntil) * context.sampleRate), 0), context.sampleRate];
}

/** `bytes` holds 32-bit samples, left and right in turn. */
export function playSound(bytes) {
  const samples = new Float32Array(bytes.buffer);
  if (samples.length === 0) return;
  const buffer = context.createBuffer(2, samples.length / 2, context.sampleRate);
  const channels = [buffer.getChannelData(0), buffer.getChannelData(1)];
  samples.forEach((sample, index) => (channels[index & 1][index >> 1] = sample));
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start(queuedUntil);
  queuedUntil += buffer.duration;
}
