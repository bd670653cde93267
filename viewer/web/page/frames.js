// Calls the viewer for each frame, and for slices of its long jobs in between.

import { hasEnded } from "./card.js";

export class Frames {
  #viewer;
  #onFrame;
  #isWorking = false;
  /** Unlike a timer, a message is not delayed, and unlike a promise it lets a frame in. */
  #slices = new MessageChannel();

  /** Starts at once. `onFrame` is called after each frame. */
  constructor(viewer, onFrame) {
    [this.#viewer, this.#onFrame] = [viewer, onFrame];
    this.#slices.port1.onmessage = () => this.#work();
    const animate = () => {
      this.#frame();
      if (!hasEnded()) requestAnimationFrame(animate);
    };
    requestAnimationFrame(animate);
  }

  /** A hidden tab gets no animation frames, and its link would time out without a few others. */
  keepAliveWhileHidden() {
    new Worker("metronome.js").onmessage = () => document.hidden && this.#frame();
  }

  #frame() {
    if (hasEnded()) return;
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
