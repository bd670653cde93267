// Datagrams to and from the server. Whatever cannot go or wait is lost, as it would be on UDP.

/** Some fifty seconds of play. A link ends long before that. */
const MOST_WAITING = 1024;
const MOST_UNSENT_BYTES = 64 << 10;
const RECONNECT_MS = 500;
/** A socket that is younger than this may just have been slow to open. */
const YOUNG_MS = 10_000;

export class Socket {
  #url;
  #socket;
  #openedAt = -Infinity;
  #waiting = [];

  constructor(url) {
    this.#url = new URL(url, location);
    this.#url.protocol = this.#url.protocol.replace("http", "ws");
  }

  send(datagram) {
    const state = this.#socket?.readyState ?? WebSocket.CLOSED;
    if (state === WebSocket.OPEN && this.#socket.bufferedAmount < MOST_UNSENT_BYTES) this.#socket.send(datagram);
    else if (state >= WebSocket.CLOSING && this.#age() >= RECONNECT_MS) this.#open();
  }

  receive() {
    return this.#waiting.shift();
  }

  /** For a new link. After a change of network, the old socket can seem open for minutes. */
  renew() {
    if (this.#age() >= YOUNG_MS) this.#open();
  }

  #age() {
    return performance.now() - this.#openedAt;
  }

  #open() {
    this.#socket?.close();
    this.#openedAt = performance.now();
    this.#socket = Object.assign(new WebSocket(this.#url), { binaryType: "arraybuffer" });
    this.#socket.onmessage = ({ data }) => {
      if (this.#waiting.length < MOST_WAITING) this.#waiting.push(new Uint8Array(data));
    };
  }
}
