// Runs the wasm32 build, and prints the report that it leaves in its memory.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
instance.exports.main(0, 0);
const memory = Buffer.from(instance.exports.memory.buffer).toString("latin1");
// A string that grows leaves shorter copies of itself behind.
const reports = [...memory.matchAll(/REPORT:([^\0]*\n)\0/g)].map((match) => match[1]);
const [whole] = reports.sort((a, b) => b.length - a.length);
process.stdout.write(Buffer.from(whole, "latin1"));
