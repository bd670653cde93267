// Calls the viewer for each frame, and for slices of its long jobs in between.

import { hasEnded } from "./card.js";

/** A hidden tab gets no animation frames, and its link would time out without these. */
const HIDDEN_FRAME_MS = 200;

export class Frames {
  #viewer;
  #onFrame;
  #lastAt = 0;
  #isWorking = false;
  /** Unlike a timer, a message is not delayed, and unlike a promise it lets a frame in. */
  #slices = new MessageChannel();

  /** `onFrame` is called after each frame. */
  start(viewer, onFrame) {
    [this.#viewer, this.#onFrame] = [viewer, onFrame];
    this.#slices.port1.onmessage = () => this.#work();
    const animate = () => {
      this.#frame();
      if (!hasEnded()) requestAnimationFrame(animate);
    };
    requestAnimationFrame(animate);
  }

  /** For a page with a link to keep. Hidden timers are slowed, so each datagram calls this too. */
  keepAlive() {
    if (this.#viewer && performance.now() - this.#lastAt >= HIDDEN_FRAME_MS && document.hidden) this.#frame();
  }

  #frame() {
    if (hasEnded()) return;
    this.#lastAt = performance.now();
    this.#fitCanvas();
    this.#viewer.frame();
    this.#onFrame();
    if (!this.#isWorking) this.#slices.port2.postMessage(null);
    this.#isWorking = true;
  }

  #work() {
    this.#isWorking = Boolean(this.#viewer.waystone_work());
    if (this.#isWorking) this.#slices.port2.postMessage(null);
  }

  /** No event says that the window has moved to a screen of another density. */
  #fitCanvas() {
    const [width, height] = [innerWidth, innerHeight].map((side) => Math.max(Math.round(side * devicePixelRatio), 1));
    if (canvas.width === width && canvas.height === height) return;
    Object.assign(canvas, { width, height });
    this.#viewer.resize(width, height);
  }
}
