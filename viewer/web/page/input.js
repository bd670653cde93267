// Shares the keyboard and the mouse between the game and the browser. miniquad's own handlers take
// F5, lose Ctrl-V, type nothing through an input method, and leave keys down in a tab that is left.

const [SHIFT, CTRL, ALT] = [1, 2, 4];
/** The browser's: reload, full screen, its tools, and the rest of that row but F1. */
const BROWSER_KEYS = /^F([2-9]|\d\d)$/;
/** With Ctrl or Command, these edit text. Every other such shortcut is the browser's. */
const EDITING_KEYS = /^([acxyz]|ArrowLeft|ArrowRight|Backspace|Delete|Home|End)$/i;
/** With Alt, these go back, forward and home. In play they may be keys that walk. */
const HISTORY_KEYS = /^(ArrowLeft|ArrowRight|Home)$/;
/** The `keyCode` of a key that an input method has taken. */
const COMPOSING = 229;
/** For the left, the middle and the right button, its bit in `buttons`. */
const BUTTON_BITS = [1, 4, 2];
const MOST_PASTED = 2000;
const PIXELS_A_LINE = 33;

const field = document.getElementById("typing");
let isTyping = false;

/** An input method needs a text field to have the focus, and would swallow the game's keys. */
export function setTyping(now) {
  if (now !== isTyping) (now ? field : canvas).focus();
  isTyping = now;
}

/** `viewer` has the functions that miniquad exports. */
export function listenForInput(viewer) {
  listenForKeys(viewer);
  listenForMouse(viewer);
}

function listenForKeys(viewer) {
  const held = new Set();
  const type = (text) => [...text].forEach((character) => viewer.key_press(character.codePointAt(0)));
  const shortcut = (code, modifiers) => {
    viewer.key_down(into_sapp_keycode(code), CTRL | modifiers, false);
    viewer.key_up(into_sapp_keycode(code), 0);
  };
  // AltGr makes a character, though Windows reports it as Ctrl and Alt.
  const hasAltGr = (event) => event.getModifierState("AltGraph");
  const modifiersOf = (event) => (event.shiftKey ? SHIFT : 0) | (event.altKey ? ALT : 0);

  function onKeyDown(event) {
    const { key, code } = event;
    if (isTyping && (event.isComposing || event.keyCode === COMPOSING || key === "Dead")) return;
    if (["Control", "Meta"].includes(key) || BROWSER_KEYS.test(key)) return;
    if ((event.ctrlKey || event.metaKey) && !hasAltGr(event)) {
      if (!isTyping || !EDITING_KEYS.test(key)) return;
      shortcut(key.length === 1 ? `Key${key.toUpperCase()}` : key, modifiersOf(event));
    } else if (event.altKey && HISTORY_KEYS.test(key) && document.body.dataset.state === "replay") {
      return;
    } else {
      // A key is known by its place, so that W A S D are together on any layout.
      const known = into_sapp_keycode(code === "NumpadEnter" ? "Enter" : code);
      held.add(known);
      viewer.key_down(known, modifiersOf(event), event.repeat);
      if ([...key].length === 1) type(key);
    }
    event.preventDefault();
  }

  function onKeyUp(event) {
    const known = into_sapp_keycode(event.code === "NumpadEnter" ? "Enter" : event.code);
    if (!held.delete(known)) return;
    viewer.key_up(known, modifiersOf(event));
    // Or Alt would open Firefox's menu.
    event.preventDefault();
  }

  function releaseAll() {
    held.forEach((known) => viewer.key_up(known, 0));
    held.clear();
  }

  for (const target of [canvas, field]) {
    target.addEventListener("keydown", onKeyDown);
    target.addEventListener("keyup", onKeyUp);
  }
  addEventListener("blur", releaseAll);
  document.addEventListener("visibilitychange", releaseAll);
  // macOS sends no keyup for what was let go while Command was down.
  addEventListener("keyup", ({ key }) => key === "Meta" && releaseAll());

  field.addEventListener("compositionend", ({ data }) => {
    type(data);
    field.value = "";
  });
  field.addEventListener("beforeinput", (event) => {
    if (event.inputType === "insertText") type(event.data ?? "");
    event.preventDefault();
  });
  addEventListener("paste", (event) => {
    event.preventDefault();
    const text = event.clipboardData.getData("text/plain").slice(0, MOST_PASTED);
    const bytes = new TextEncoder().encode(text.replace(/[\r\n]+$/, "").replaceAll(/\p{Cc}+/gu, " "));
    if (bytes.length === 0) return;
    const address = viewer.allocate_vec_u8(bytes.length) >>> 0;
    new Uint8Array(wasm_memory.buffer, address).set(bytes);
    viewer.on_clipboard_paste(address, bytes.length);
    shortcut("KeyV", 0);
  });
}

function listenForMouse(viewer) {
  const held = new Set();
  const place = ({ clientX, clientY }) => [clientX * devicePixelRatio, clientY * devicePixelRatio];
  canvas.addEventListener("mousedown", (event) => {
    // The side buttons go back and forward.
    if (event.button > 2) return;
    event.preventDefault();
    (isTyping ? field : canvas).focus();
    held.add(event.button);
    viewer.mouse_down(...place(event), into_sapp_mousebutton(event.button));
  });
  // On the window, so that a drag goes on past its edge. A button may come up unseen, as under a menu.
  for (const kind of ["mousemove", "mouseup"]) {
    addEventListener(kind, (event) => {
      viewer.mouse_move(...place(event));
      for (const button of held) {
        if (event.buttons & BUTTON_BITS[button]) continue;
        held.delete(button);
        viewer.mouse_up(...place(event), into_sapp_mousebutton(button));
      }
    });
  }
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  const onWheel = (event) => {
    // That zooms the page.
    if (event.ctrlKey) return;
    event.preventDefault();
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? -1 : -PIXELS_A_LINE;
    viewer.mouse_wheel(event.deltaX * scale, event.deltaY * scale);
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}
