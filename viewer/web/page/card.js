// What the page itself says. Every string goes in as text.

const element = (id) => document.getElementById(id);
const TOAST_MS = 5000;
const MOST_CHARACTERS = 1500;

/** A failure whose message is written for the player. */
export class Trouble extends Error {}

let toastTimer;

/** Shows the loading bar. With no `share`, it does not say how far along it is. */
export function showProgress(words, share) {
  if (hasEnded()) return;
  element("words").textContent = words;
  if (Number.isFinite(share)) element("progress").value = Math.min(share, 1);
  else element("progress").removeAttribute("value");
}

export function hideCard() {
  element("card").hidden = true;
}

/** Puts the card in the game's place for good. The first reason given is the one that stays. */
export function showEnd(state, words, details = "") {
  if (hasEnded()) return;
  setFacts({ state });
  element("words").textContent = shorten(words);
  element("details").textContent = shorten(details);
  element("details").hidden = !details;
  element("again").hidden = state !== "failed";
  for (const id of ["glcanvas", "progress"]) element(id).hidden = true;
  for (const id of ["card", "choices"]) element(id).hidden = false;
}

export function hasEnded() {
  return !element("choices").hidden;
}

/** Replaces the body's `data-` attributes. */
export function setFacts(facts) {
  const { dataset } = document.body;
  for (const name of Object.keys(dataset)) if (!(name in facts)) delete dataset[name];
  for (const [name, value] of Object.entries(facts)) if (dataset[name] !== value) dataset[name] = value;
}

export function toast(words) {
  Object.assign(element("toast"), { textContent: words, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element("toast").hidden = true), TOAST_MS);
}

function shorten(text) {
  return text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;
}
