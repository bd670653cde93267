// Decides what this address is for, loads what that needs, and starts the viewer.

import { Trouble, showEnd, showProgress } from "./card.js";
import { download } from "./download.js";
import { isReplay, listenForFiles, loadReplay } from "./replay.js";
import { loadCache } from "./storage.js";
import { FAILED, runViewer } from "./viewer.js";
import { probeWebGl } from "./webgl.js";

const WELCOME = "Open a replay, or drop one on this page. It stays on your machine.";

async function fetchJson(name) {
  return new Response(await download(name, `The page's ${name}`)).json();
}

async function loadProgram() {
  const { programBytes } = await fetchJson("build.json");
  return WebAssembly.compile(await download("waystone.wasm", "The program", programBytes));
}

async function start() {
  document.getElementById("again").addEventListener("click", () => location.reload());
  listenForFiles();
  const { socket: socketUrl } = await fetchJson("config.json");
  document.getElementById("play").hidden = !socketUrl;
  if (!isReplay && !socketUrl) return showEnd("idle", WELCOME);
  // The probe is slow, so it waits until the downloads have begun.
  const probed = new Promise((resolve) => setTimeout(resolve)).then(probeWebGl);
  const [program, replay, isSoftware] = await Promise.all([loadProgram(), isReplay && loadReplay(), probed, loadCache()]);
  if (replay) document.title = `${replay.name} – Waystone`;
  showProgress("Starting…", 1);
  await runViewer({ program, replay, socketUrl, isSoftware });
}

addEventListener("error", ({ message }) => showEnd("failed", FAILED, message));
start().catch((error) => {
  if (error instanceof Trouble) return showEnd("failed", error.message);
  showEnd("failed", FAILED, String(error));
  throw error;
});
