/** @import { Command, Context, Host, Message, Read, Request } from "./protocol" */

const RETRY_MS = 1500;

/**
 * @template R
 * @typedef {object} Pending
 * @property {R & Request} message
 * @property {number} since
 * @property {(reply: Message, buffers: DataView[]) => void} done
 */

/**
 * Sends requests to the controller. Each is numbered, and kept until it has had its reply.
 * @template {object} [C=Command & Context]  the commands
 * @template {object} [R=Read]  the reads
 */
export class Link {
  /** @type {"up" | "down" | "gone"} "down" may come up again; "gone" is final. */
  status = "up";
  /** Why the store refused the oldest command, which is being retried. */
  failure = "";
  /** @type {Map<number, Pending<C>>} The commands without a reply, oldest first. */
  pending = new Map();
  /** @type {Map<number, Pending<R>>} */
  #reads = new Map();
  // A reload starts the numbers again, so the controller keeps pages apart by this name.
  #view = Math.random().toString(36).slice(2);
  #lastSeq = 0;
  #lastRead = 0;
  #host;
  #changed;

  /**
   * @param {Pick<Host, "send" | "outbox">} host
   * @param {() => void} changed  called when `status` changes
   */
  constructor(host, changed) {
    this.#host = host;
    this.#changed = changed;
  }

  /**
   * Have something done once, after every command before it. Returns the command's number.
   * @param {C} command
   * @param {Pending<C>["done"]} [done]
   */
  command(command, done = () => {}) {
    const seq = ++this.#lastSeq;
    const message = { ...command, view: this.#view, seq };
    this.pending.set(seq, { message, done, since: performance.now() });
    this.#host.outbox?.put(message);
    this.#send(message);
    return seq;
  }

  /**
   * Fetch something, without waiting in line.
   * @param {R} request
   * @returns {Promise<{result: any, buffers: DataView[]}>}
   */
  read(request) {
    return new Promise((resolve, reject) => {
      const message = { ...request, view: this.#view, read: ++this.#lastRead };
      this.#reads.set(message.read, {
        message,
        since: performance.now(),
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
    const [table, number] = reply.read ? [this.#reads, reply.read] : [this.pending, reply.seq ?? 0];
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
      this.#host.outbox?.drop(waiting.message);
      // The controller replies in order, so the reply to an older command was dropped on the way.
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
    const since = "seq" in message ? this.pending.get(message.seq)?.since : undefined;
    const waited = since && Math.floor(performance.now() - since) / 1000;
    try {
      this.#host.send({ ...message, oldest: this.pending.keys().next().value, waited });
    } catch {
      this.setStatus("gone");
    }
  }
}
