import js from "@eslint/js";
import globals from "globals";

// What miniquad's gl.js declares.
const miniquad = {
  canvas: "readonly",
  gl: "readonly",
  importObject: "readonly",
  into_sapp_keycode: "readonly",
  into_sapp_mousebutton: "readonly",
  wasm_exports: "writable",
  wasm_memory: "writable",
};
// Each of these would take a user's text as markup.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "srcdoc"];

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property }))],
      "prefer-const": "error",
    },
  },
  { files: ["**/*.js"], languageOptions: { globals: { ...globals.browser, ...miniquad } } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
];
