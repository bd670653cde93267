// Which replay the page shows: one from a URL, or one that was picked or dropped.

import { Trouble, toast } from "./card.js";
import { MOST_BYTES, TOO_LARGE, download } from "./download.js";
import { keepPicked, readPicked } from "./storage.js";

const parameters = new URLSearchParams(location.search);
const picker = document.getElementById("file");

export const isReplay = parameters.has("replay") || parameters.has("file");

/** Gives its name and its bytes. */
export async function loadReplay() {
  if (parameters.has("replay")) return fetchReplay(parameters.get("replay"));
  const picked = await readPicked(Number(parameters.get("file")) || 0);
  if (picked) return picked;
  throw new Trouble("This link is to a file that is not in this browser. Open it here, or drop it on the page.");
}

async function fetchReplay(address) {
  const url = address && URL.canParse(address, location) && new URL(address, location);
  if (!["http:", "https:"].includes(url.protocol)) {
    throw new Trouble(`This link has a mistake: “${address}” is not the web address of a replay.`);
  }
  const name = url.pathname.split("/").at(-1) || url.host;
  return { name, bytes: await download(url, `The replay “${address}”`) };
}

export const pickFile = () => picker.click();

/** A page shows one thing, so a file is kept and then opened as a new page. */
async function openFile(file) {
  if (!file) return;
  if (file.size > MOST_BYTES) return toast(`“${file.name}” ${TOO_LARGE}`);
  try {
    location.search = new URLSearchParams({ file: await keepPicked(file) });
  } catch (error) {
    toast(`“${file.name}” cannot be opened. It must be one file, and this site must be able to store it. ${error}`);
  }
}

export function listenForFiles() {
  picker.addEventListener("change", () => openFile(picker.files[0]).then(() => (picker.value = "")));
  document.getElementById("pick").addEventListener("click", pickFile);
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    openFile(event.dataTransfer.files[0]);
  });
}

/** Puts the link to this replay, with the pairs of `view`, in the clipboard and the address bar. */
export async function copyLink(view) {
  const source = parameters.has("replay") ? "replay" : "file";
  const query = new URLSearchParams([[source, parameters.get(source)], ...view]);
  // A query may hold these as they are, and people read links.
  history.replaceState(null, "", `?${query}`.replaceAll(/%2C|%2F|%3A/g, decodeURIComponent));
  const caveat = source === "file" ? " It opens in this browser alone: to share it, put the file on a web server." : "";
  try {
    await navigator.clipboard.writeText(location.href);
    toast(`The link is copied.${caveat}`);
  } catch {
    toast(`The link is in the address bar: copy it from there.${caveat}`);
  }
}

export function saveFile(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
