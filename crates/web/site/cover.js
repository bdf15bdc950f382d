// The message that covers the canvas while the studio is not running.

const cover = /** @type {HTMLElement} */ (document.getElementById("cover"));
const message = /** @type {HTMLElement} */ (document.getElementById("message"));

/** @param {string} text */
export function showMessage(text) {
  message.textContent = text;
  cover.hidden = false;
  document.body.dataset.status = "stopped";
}

export function hideMessage() {
  cover.hidden = true;
}
