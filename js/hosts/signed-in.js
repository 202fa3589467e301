const PATIENCE_MS = 5000;

/**
 * Return the user name that Jupyter's identity API gives this browser, or "" if it gives none.
 * The page's own `hubUser` will not do: that may be a full name, or the server's owner.
 * @returns {Promise<string>}
 */
export async function signedInUser() {
  try {
    const config = document.getElementById("jupyter-config-data")?.textContent;
    if (!config) return "";
    const { baseUrl, token } = JSON.parse(config);
    const reply = await fetch(`${baseUrl}api/me`, {
      headers: token ? { Authorization: `token ${token}` } : {},
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    return (await reply.json()).identity.username;
  } catch {
    return "";
  }
}

/** Tell a widget who is at it, if it asks. `AsksWho` in signed_in.py is the other end. */
export async function tellWho(/** @type {any} */ model) {
  if (!model.get("_asks_who")) return;
  model.set("_signed_in", await signedInUser());
  model.save_changes();
}
