// The page's WebSocket. ds_widget/_views/server/connection.py is its other end.

/** @import { Message, Request } from "../card/protocol" */

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 3000;
const SILENCE_MS = 50_000; // three of the server's beats
const OPENING_MS = 10_000;
const FINAL = 4000; // the first of the codes after which trying again is no use

/**
 * @typedef {object} Listener
 * @property {() => void} up
 * @property {(reason: string) => void} down  it will be tried again
 * @property {(reason: string) => void} refused  it will not
 * @property {(message: Message, buffers: DataView[]) => void} receive
 */

/** Connects, and connects again for as long as the server does not refuse the link. */
export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  #wait = FIRST_WAIT_MS;
  #timer = 0;
  #token;
  #listener;

  /**
   * @param {string} token
   * @param {Listener} listener
   */
  constructor(token, listener) {
    this.#token = token;
    this.#listener = listener;
    // A socket whose network has gone may take minutes to say so.
    window.addEventListener("offline", () => this.#socket && this.#lost(0, ""));
    this.#connect();
  }

  /** A request that does not get through is sent again after `up`. */
  send(/** @type {Request} */ request) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(request));
  }

  #connect() {
    const socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
    this.#socket = socket;
    this.#expect(OPENING_MS);
    let admitted = false;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => socket.send(JSON.stringify({ token: this.#token }));
    socket.onclose = ({ code, reason }) => this.#lost(code, reason);
    socket.onmessage = ({ data }) => {
      this.#expect(SILENCE_MS);
      const [message, buffers] = decode(data);
      this.#listener.receive(message, buffers);
      if (admitted) return;
      admitted = true;
      this.#wait = FIRST_WAIT_MS;
      this.#listener.up();
    };
  }

  #expect(/** @type {number} */ within) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#lost(0, ""), within);
  }

  /**
   * @param {number} code
   * @param {string} reason
   */
  #lost(code, reason) {
    clearTimeout(this.#timer);
    if (this.#socket) {
      Object.assign(this.#socket, { onopen: null, onclose: null, onmessage: null }).close();
    }
    this.#socket = null;
    if (code >= FINAL) return this.#listener.refused(reason);
    this.#listener.down(reason);
    // Unevenly, so that the pages do not all return to a new server at once.
    this.#timer = setTimeout(() => this.#connect(), this.#wait * (0.5 + Math.random() / 2));
    this.#wait = Math.min(LONGEST_WAIT_MS, 2 * this.#wait);
  }
}

/**
 * @param {string | ArrayBuffer} data
 * @returns {[Message, DataView[]]}
 */
function decode(data) {
  if (typeof data === "string") return [JSON.parse(data), []];
  const end = 4 + new DataView(data).getUint32(0);
  return [JSON.parse(new TextDecoder().decode(data.slice(4, end))), [new DataView(data, end)]];
}
