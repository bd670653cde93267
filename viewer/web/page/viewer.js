// Runs the viewer's program on this page.

import { hasEnded, hideCard, setFacts, showEnd } from "./card.js";
import { Frames } from "./frames.js";
import { importsOf, textAt } from "./imports.js";
import { listenForInput, setTyping } from "./input.js";
import { copyLink, pickFile, saveFile } from "./replay.js";
import { Socket } from "./socket.js";
import { playSound, soundWanted, startSoundOnGesture } from "./sound.js";
import { keep, keepCached, keepSession, readCached, readKept, readSession, trimCache } from "./storage.js";
import { createContext } from "./webgl.js";

export const FAILED = "The program has failed. Please report this, with the page's address and the words below.";
/** The flags that an address may give, by the same names. It may not name a server. */
const REPLAY_FLAGS = ["tick", "follow", "land", "zone", "at", "overlays", "camera", "quality"];
const PLAY_FLAGS = ["name", "camera", "quality"];

/** Shows `replay` if there is one, and otherwise plays through the WebSocket at `socketUrl`. */
export async function runViewer({ program, replay, socketUrl, isSoftware }) {
  const socket = replay ? undefined : new Socket(socketUrl);
  let facts = {};
  const calls = {
    commandLine: () => commandLine(replay),
    serverName: () => location.host,
    isSoftwareRendered: () => isSoftware,
    isHidden: () => document.hidden,
    describe: (now) => void (facts = now),
    renewSocket: () => socket.renew(),
    cachedSize: (key) => readCached(key)?.length,
    warn: (words) => console.warn(words),
    panic: (words) => showEnd("failed", FAILED, words),
    end: (error) => (error ? showEnd("failed", sentence(error)) : showEnd("closed", "You have left the game.")),
    measure(name, start, end) {
      performance.clearMeasures(name);
      performance.measure(name, { start, end });
    },
    ...{ copyLink, createContext, pickFile, setTyping, soundWanted },
    ...{ keep, keepSession, readKept, readSession, trimCache },
  };
  const sources = {
    cache: readCached,
    socket: () => socket.receive(),
    // The viewer has its own copy from here on.
    replay: () => new Uint8Array(structuredClone(replay.bytes, { transfer: [replay.bytes] })),
  };
  const sinks = {
    cache: keepCached,
    download: saveFile,
    socket: (_, datagram) => socket.send(datagram),
    sound: (_, samples) => playSound(samples),
  };
  const viewer = await instantiate(program, importsOf({ calls, sources, sinks }));
  viewer.main();
  if (hasEnded()) return;
  listenForInput(viewer);
  startSoundOnGesture();
  const frames = new Frames(viewer, () => {
    if (hasEnded()) return;
    hideCard();
    setFacts(facts);
  });
  if (socket) frames.keepAliveWhileHidden();
}

function commandLine(replay) {
  const parameters = new URLSearchParams(location.search);
  const given = (replay ? REPLAY_FLAGS : PLAY_FLAGS).filter((name) => parameters.get(name));
  const flags = given.map((name) => `--${name}=${parameters.get(name)}`);
  return ["waystone-viewer", ...flags, ...(replay ? ["--", replay.name] : [])];
}

/** An error that begins with a file's name keeps its case. */
function sentence(words) {
  return `${words.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase()).replace(/\.$/, "")}.`;
}

/** Gives the program's exports. After a failure its memory cannot be trusted, so they do nothing. */
async function instantiate(program, waystone) {
  // egui's backend links these to open URLs, which the viewer never shows.
  const unused = WebAssembly.Module.imports(program).filter(({ name }) => /^(quad_url|js)_/.test(name));
  const env = {
    ...Object.fromEntries(unused.map(({ name }) => [name, () => {}])),
    ...importObject.env,
    run_animation_loop() {},
    // miniquad declares it, and its JavaScript lacks it.
    glDepthMask: (flag) => gl.depthMask(Boolean(flag)),
    sapp_set_clipboard(address, length) {
      navigator.clipboard?.writeText(textAt(address, length)).catch(console.warn);
    },
  };
  const { exports } = await WebAssembly.instantiate(program, { env, waystone });
  [wasm_memory, wasm_exports] = [exports.memory, exports];
  const guarded = (name) => (...values) => (hasEnded() ? undefined : exports[name](...values));
  return Object.fromEntries(Object.keys(exports).map((name) => [name, guarded(name)]));
}
