// Fetches the program and replays, and moves the loading bar.

import { Trouble, showProgress } from "./card.js";

/** A replay is held whole, twice while it opens, and wasm32 has 4 GiB in all. */
export const MOST_BYTES = 512 << 20;
export const TOO_LARGE = "is larger than 512 MiB. Cut a part of it out with `waystone-replay clip`.";

const downloads = [];

/** The whole body of `url`. `what` begins a sentence about it, and `size` is its length if known. */
export async function download(url, what, size) {
  const count = { done: 0, size };
  downloads.push(count);
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Trouble(`${what} cannot be fetched: its server answers ${response.status}.`);
    count.size ??= Number(response.headers.get("content-length"));
    const counter = new TransformStream({
      transform(chunk, output) {
        count.done += chunk.length;
        if (Math.max(count.done, count.size) > MOST_BYTES) throw new Trouble(`${what} ${TOO_LARGE}`);
        showTotal();
        output.enqueue(chunk);
      },
    });
    const [reader, chunks] = [response.body.pipeThrough(counter).getReader(), []];
    for (let next = await reader.read(); !next.done; next = await reader.read()) chunks.push(next.value);
    return await new Blob(chunks).arrayBuffer();
  } catch (error) {
    if (error instanceof Trouble) throw error;
    // A browser does not tell a page which of these it was.
    const isForeign = new URL(url, location).origin !== location.origin;
    const cors = isForeign ? ", or does not let other sites read it (CORS). Download it, and drop it here" : "";
    throw new Trouble(`${what} cannot be fetched: its server does not answer${cors}.`);
  }
}

function showTotal() {
  const done = downloads.reduce((sum, count) => sum + count.done, 0);
  const size = downloads.reduce((sum, count) => sum + Math.max(count.size ?? 0, count.done), 0);
  showProgress("Loading…", done / size);
}
