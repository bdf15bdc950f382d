// What is kept between visits, in IndexedDB. Each store maps a name to some bytes.

/** @typedef {"settings" | "documents" | "recovery" | "files" | "solves"} Store */
/** @typedef {{ store: Store, key: string, size: number, usedMs: number }} Use */

/**
 * The stores whose entries can be had again. Past its limit, each forgets those used longest ago.
 *
 * @type {Partial<Record<Store, number>>}
 */
const MAX_BYTES = { files: 64 << 20, solves: 256 << 20 };

/** The start of each solve's key. Another build's solves may differ, and are never used. */
export const SOLVE_PREFIX = `${BUILD.hash}/`;

/** @type {Promise<IDBDatabase> | undefined} */
let opened;

function database() {
  if (!opened) {
    const request = indexedDB.open("eigentone", 1);
    request.onupgradeneeded = () => {
      for (const store of ["settings", "documents", "recovery", "files", "solves"]) {
        request.result.createObjectStore(store);
      }
      request.result.createObjectStore("uses", { keyPath: ["store", "key"] });
    };
    opened = resultOf(request);
  }
  return opened;
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {Store} store */
export async function keys(store) {
  const request = (await database()).transaction(store).objectStore(store).getAllKeys();
  return /** @type {string[]} */ (await resultOf(request));
}

/**
 * @param {Store} store
 * @param {string} key
 * @returns {Promise<Uint8Array>} The bytes, of which there are none if the key is absent.
 */
export async function load(store, key) {
  const transaction = (await database()).transaction([store, "uses"], "readwrite");
  const bytes = await resultOf(transaction.objectStore(store).get(key));
  if (bytes && store === "solves") {
    transaction.objectStore("uses").put({ store, key, size: bytes.length, usedMs: Date.now() });
  }
  return bytes ?? new Uint8Array();
}

/**
 * Keeps some bytes, or removes the key if there are none.
 *
 * @param {Store} store
 * @param {string} key
 * @param {Uint8Array} bytes
 */
export async function keep(store, key, bytes) {
  const maxBytes = MAX_BYTES[store];
  const transaction = (await database()).transaction([store, "uses"], "readwrite");
  const done = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const isKept = bytes.length > 0 && bytes.length <= (maxBytes ?? Infinity);
  if (isKept) transaction.objectStore(store).put(bytes, key);
  else remove(transaction, store, key);
  if (isKept && maxBytes) {
    transaction.objectStore("uses").put({ store, key, size: bytes.length, usedMs: Date.now() });
    prune(transaction, store, maxBytes);
  } else {
    // A page that is closing would not get to the commit by itself.
    transaction.commit();
  }
  await done;
}

/**
 * @param {IDBTransaction} transaction
 * @param {Store} store
 * @param {string} key
 */
function remove(transaction, store, key) {
  transaction.objectStore(store).delete(key);
  transaction.objectStore("uses").delete([store, key]);
}

/**
 * @param {IDBTransaction} transaction
 * @param {Store} store
 * @param {number} maxBytes
 */
function prune(transaction, store, maxBytes) {
  // An array sorts after every string, so this range holds all of the store's keys.
  const request = transaction.objectStore("uses").getAll(IDBKeyRange.bound([store], [store, []]));
  request.onsuccess = () => {
    let total = 0;
    for (const use of /** @type {Use[]} */ (request.result).sort((a, b) => b.usedMs - a.usedMs)) {
      total += use.size;
      if (total > maxBytes) remove(transaction, store, use.key);
    }
  };
}
