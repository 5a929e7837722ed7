// The user's disk in IndexedDB. One tab at a time may write it.
//
// The database's version is that of the format. Version 1 has one store, in which the keys "current"
// and "previous" each hold the bytes of an image file.

/** @import { Bytes } from "./protocol" */

const [NAME, FORMAT, STORE] = ["risc5", 1, "disks"];
/** After a reload, the old page's lock may take a moment to go. */
const LOCK_PATIENCE = 1500;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Takes the right to write for as long as this page lives, unless another tab has it.
 * @returns {Promise<boolean>}
 */
export function lock() {
  return new Promise((resolve) => {
    const holdForever = () => new Promise(() => resolve(true));
    const signal = AbortSignal.timeout(LOCK_PATIENCE);
    navigator.locks.request(NAME, { signal }, holdForever).catch(() => resolve(false));
  });
}

export class Storage {
  #database;

  /** @param {IDBDatabase} database */
  constructor(database) {
    this.#database = database;
  }

  static async open() {
    if (!isSecureContext) throw new Error("a browser locks a disk only for https and localhost");
    const request = indexedDB.open(NAME, FORMAT);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    const database = await outcome(request).catch((error) => {
      throw error.name === "VersionError" ? new Error("a newer site has stored your disk") : error;
    });
    return new Storage(database);
  }

  /**
   * @param {"current" | "previous"} key
   * @returns {Promise<Bytes | undefined>}
   */
  read(key) {
    return outcome(this.#database.transaction(STORE).objectStore(STORE).get(key));
  }

  /**
   * Writes all of the images or none.
   * @param {{ current: Bytes, previous?: Bytes }} images
   */
  write(images) {
    const transaction = this.#database.transaction(STORE, "readwrite", { durability: "strict" });
    for (const [key, image] of Object.entries(images))
      transaction.objectStore(STORE).put(image, key);
    transaction.commit();
    return new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
  }
}
