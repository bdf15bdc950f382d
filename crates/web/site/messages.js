// The one function that the module imports from these scripts. Each thread has its own copy.

/**
 * @typedef {object} Message
 * @property {string} topic One of `Topic`, in `topic.rs`.
 * @property {string} name
 * @property {Uint8Array<ArrayBuffer>} bytes
 * @property {number} question The number to answer, or 0 if no answer is wanted.
 */

/** @type {((message: Message) => void) | undefined} */
let receiver;

/** @param {(message: Message) => void} receive Takes each message that this thread sends. */
export function listen(receive) {
  receiver = receive;
}

/**
 * @param {string} topic
 * @param {string} name
 * @param {Uint8Array} bytes A view of the shared memory, which is valid only during this call.
 * @param {number} question
 */
export function send(topic, name, bytes, question) {
  receiver?.({ topic, name, bytes: bytes.slice(), question });
}
