// What the viewer may ask of the page. `src/platform/browser/page.rs` is the other side.

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** The view is good until the viewer next allocates. An address past 2 GiB comes as negative. */
const view = (address, length) => new Uint8Array(wasm_memory.buffer, address >>> 0, length);
export const textAt = (address, length) => decoder.decode(view(address, length));

/**
 * `calls` take and give JSON values, `sources` give bytes for a key, and `sinks` take a key and bytes.
 */
export function importsOf({ calls, sources, sinks }) {
  let staged;
  const stage = (bytes) => (staged = bytes)?.length ?? -1;
  return {
    now: () => performance.now(),
    fill_random: (address, length) => void crypto.getRandomValues(view(address, length)),
    take(address, length) {
      view(address, length).set(staged);
      staged = undefined;
    },
    call(name, nameLength, json, jsonLength) {
      let answer;
      try {
        answer = { Ok: calls[textAt(name, nameLength)](...JSON.parse(textAt(json, jsonLength))) ?? null };
      } catch (error) {
        answer = { Err: String(error.message) };
      }
      return stage(encoder.encode(JSON.stringify(answer)));
    },
    get: (name, nameLength, key, keyLength) => stage(sources[textAt(name, nameLength)](textAt(key, keyLength))),
    put(name, nameLength, key, keyLength, bytes, length) {
      sinks[textAt(name, nameLength)](textAt(key, keyLength), view(bytes, length).slice());
    },
  };
}
