/** @typedef {"up" | "down" | "gone"} KernelState A kernel that is down may come back. */

const ENDINGS = ["restarting", "autorestarting", "terminating", "dead"];

/**
 * Report each change of a Jupyter kernel's state, and return the function that stops that.
 * @param {any} kernel undefined where the front end does not give it
 * @param {(state: KernelState) => void} report
 */
export function followKernel(kernel, report) {
  const update = () => {
    if (kernel.isDisposed || ENDINGS.includes(kernel.status)) report("gone");
    else report(kernel.connectionStatus === "connected" ? "up" : "down");
  };
  const signals = [kernel?.statusChanged, kernel?.connectionStatusChanged, kernel?.disposed];
  for (const signal of signals) signal?.connect(update);
  return () => {
    for (const signal of signals) signal?.disconnect(update);
  };
}
