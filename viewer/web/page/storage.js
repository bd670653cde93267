// What the browser keeps. Each page has its own, since one site may serve several worlds.

const SCOPE = `waystone:${new URL(".", location).pathname}`;
/** How many picked replays are kept, so that a reload or the back button finds them. */
const MOST_PICKED = 4;

/** The database's `cache`, which is loaded whole because the viewer cannot wait for a read. */
const cache = new Map();
let database;

export const readKept = (path) => localStorage.getItem(SCOPE + path);

export function keep(path, text) {
  if (text === null) localStorage.removeItem(SCOPE + path);
  else localStorage.setItem(SCOPE + path, text);
}

export const readSession = () => JSON.parse(sessionStorage.getItem(SCOPE));
export const keepSession = (session) => sessionStorage.setItem(SCOPE, JSON.stringify(session));

/** Runs `work` on one store, and gives what it returns once that is committed. */
async function transact(name, mode, work) {
  database ??= new Promise((resolve, reject) => {
    const request = indexedDB.open(SCOPE, 1);
    request.onupgradeneeded = () => ["cache", "picked"].forEach((it) => request.result.createObjectStore(it));
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  const transaction = (await database).transaction(name, mode);
  const result = work(transaction.objectStore(name));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(result);
    transaction.onabort = () => reject(transaction.error);
  });
}

function warnOfCache(error) {
  console.warn(`The game's files cannot be cached, so each visit downloads them: ${error}`);
}

export function loadCache() {
  const fill = ([keys, values]) => keys.result.forEach((key, index) => cache.set(key, values.result[index]));
  return transact("cache", "readonly", (store) => [store.getAllKeys(), store.getAll()]).then(fill, warnOfCache);
}

export const readCached = (key) => cache.get(key);

export function keepCached(key, bytes) {
  cache.set(key, bytes);
  transact("cache", "readwrite", (store) => store.put(bytes, key)).catch(warnOfCache);
}

/** Removes what begins with `prefix`, except the keys that are `wanted`. */
export function trimCache(prefix, wanted) {
  const stays = new Set(wanted);
  const stale = [...cache.keys()].filter((key) => key.startsWith(prefix) && !stays.has(key));
  stale.forEach((key) => cache.delete(key));
  transact("cache", "readwrite", (store) => stale.forEach((key) => store.delete(key))).catch(warnOfCache);
}

/** Keeps a file that the user picked, and gives the number to find it by. */
export async function keepPicked(file) {
  const [picked, number] = [{ name: file.name, bytes: await file.arrayBuffer() }, Date.now()];
  await transact("picked", "readwrite", (store) => {
    store.put(picked, number);
    store.getAllKeys().onsuccess = ({ target }) => target.result.slice(0, -MOST_PICKED).forEach((it) => store.delete(it));
  });
  return number;
}

export async function readPicked(number) {
  return (await transact("picked", "readonly", (store) => store.get(number))).result;
}
