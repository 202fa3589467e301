/** @import { Moment } from "./protocol" */

/**
 * Dates a key by the controller's clock, from its last message. This device's clock only measures
 * how long ago that was. ds_widget/_work/labelling/moments.py is the other end.
 */
export class Clock {
  /** @type {{moment: Moment, steady: number, wall: number} | null} */
  #heard = null;

  set(/** @type {Moment} */ [event, time]) {
    const steady = performance.now();
    // A message that was held up tells an old time.
    const known = this.#heard ? this.#heard.moment[1] + (steady - this.#heard.steady) / 1000 : 0;
    this.#heard = { moment: [event, Math.max(time, known)], steady, wall: Date.now() };
  }

  /** @returns {Moment | undefined} */
  get now() {
    if (!this.#heard) return undefined;
    const { moment, steady, wall } = this.#heard;
    // The steady clock may stop while the device sleeps, and the other can be set back.
    const elapsed = Math.max(performance.now() - steady, Date.now() - wall);
    return [moment[0], moment[1] + elapsed / 1000];
  }
}
