/** @import { Host, Message, Request } from "./protocol" */

const RETRY_MS = 1500;

/**
 * @typedef {object} Waiting
 * @property {Request} message
 * @property {(reply: Message, buffers: DataView[]) => void} done
 */

/** Requests to the kernel. Each is numbered, and kept until the kernel has answered it. */
export class Link {
  /** @type {"up" | "down" | "gone"} */
  status = "up";
  /** Why the store refused the oldest request, which is being retried. */
  failure = "";
  /** @type {Map<number, Waiting>} */
  pending = new Map();
  /** @type {Map<number, Waiting>} */
  #reads = new Map();
  // A reload starts the numbers again, so the kernel keeps them apart by this name.
  #view = Math.random().toString(36).slice(2);
  #seq = 0;
  #ask = 0;
  #host;
  #changed;

  /**
   * @param {Host} host
   * @param {() => void} changed
   */
  constructor(host, changed) {
    this.#host = host;
    this.#changed = changed;
  }

  /**
   * Have something done once, after everything that was requested before it.
   * @param {Request} request
   * @param {Waiting["done"]} [done]
   */
  request(request, done = () => {}) {
    const seq = ++this.#seq;
    const message = { ...request, view: this.#view, seq };
    this.pending.set(seq, { message, done });
    this.#send(message);
    return seq;
  }

  /**
   * Fetch something, without waiting in line.
   * @param {Request} request
   * @returns {Promise<{result: any, buffers: DataView[]}>}
   */
  read(request) {
    return new Promise((resolve, reject) => {
      const message = { ...request, view: this.#view, ask: ++this.#ask };
      this.#reads.set(message.ask, {
        message,
        done: ({ error, result }, buffers) =>
          error ? reject(new Error(error)) : resolve({ result, buffers }),
      });
      this.#send(message);
    });
  }

  /**
   * @param {Message} reply
   * @param {DataView[]} buffers
   */
  receive(reply, buffers) {
    if (reply.view !== this.#view) return;
    const [table, number] = reply.ask ? [this.#reads, reply.ask] : [this.pending, reply.seq ?? 0];
    const waiting = table.get(number);
    if (!waiting) return;
    if (reply.retry) {
      if (table === this.pending) this.failure = reply.error ?? "";
      setTimeout(() => table.has(number) && this.#send(waiting.message), RETRY_MS);
      return;
    }
    table.delete(number);
    if (table === this.pending) {
      this.failure = "";
      // The kernel answers in order, so the answer to an older request was dropped on the way.
      for (const [seq, older] of table) if (seq < number) this.#send(older.message);
    }
    waiting.done(reply, buffers);
  }

  /** @param {Link["status"]} status */
  setStatus(status) {
    if (this.status === "gone" || this.status === status) return;
    this.status = status;
    if (status === "up") {
      for (const { message } of [...this.pending.values(), ...this.#reads.values()]) {
        this.#send(message);
      }
    }
    this.#changed();
  }

  /** @param {Request} message */
  #send(message) {
    if (this.status !== "up") return;
    try {
      this.#host.send(message);
    } catch {
      this.setStatus("gone");
    }
  }
}
