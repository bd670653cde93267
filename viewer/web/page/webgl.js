// The canvas's WebGL 2 context.

import { Trouble, showEnd } from "./card.js";

const MISSING =
  "This browser gives the page no WebGL 2, which the game draws with. " +
  "Turn on hardware acceleration in its settings, or try a recent Chrome, Edge, Firefox or Safari.";
const SOFTWARE = /swiftshader|llvmpipe|softpipe|software|basic render/i;

/** Says whether WebGL is drawn without a GPU, or throws if there is none. */
export function probeWebGl() {
  // The real context cannot be made until the quality is known, which follows from this.
  const probe = document.createElement("canvas").getContext("webgl2");
  if (!probe) throw new Trouble(MISSING);
  const names = probe.getExtension("WEBGL_debug_renderer_info");
  return SOFTWARE.test(probe.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? probe.RENDERER));
}

/** miniquad then asks the canvas for a context, and is given this one. */
export function createContext(antialias) {
  if (!canvas.getContext("webgl2", { antialias, alpha: false })) throw new Trouble(MISSING);
  canvas.addEventListener("webglcontextlost", () => {
    showEnd("failed", "The browser has taken the graphics card away from this page. Reload to go on.");
  });
}
