// The user's disk in IndexedDB. One tab at a time may write it.
//
// The database's version is that of the format. Version 1 has one store, in which the keys "current"
// and "previous" each hold the bytes of an image file.

/** @import { Bytes } from "./protocol" */
/** @typedef {{ current: Bytes, previous?: Bytes }} Images */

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
  if (!isSecureContext) throw new Error("a browser locks a disk only for https and localhost");
  return new Promise((resolve) => {
    const holdForever = () => new Promise(() => resolve(true));
    const signal = AbortSignal.timeout(LOCK_PATIENCE);
    navigator.locks.request(NAME, { signal }, holdForever).catch(() => resolve(false));
  });
}

export class Storage {
  /** Called when the browser has taken the database away, as when the site's data are cleared. */
  onLoss = () => {};
  /** @type {IDBDatabase | undefined} */
  #database;

  /** Opens the database, unless it is open. */
  async connect() {
    if (this.#database) return this.#database;
    const request = indexedDB.open(NAME, FORMAT);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    const database = await outcome(request).catch((error) => {
      throw error.name === "VersionError" ? new Error("a newer site has stored your disk") : error;
    });
    database.onclose = database.onversionchange = () => {
      database.close();
      this.#database = undefined;
      this.onLoss();
    };
    return (this.#database = database);
  }

  async #store() {
    return (await this.connect()).transaction(STORE).objectStore(STORE);
  }

  /** @param {keyof Images} key */
  async has(key) {
    return (await outcome((await this.#store()).count(key))) > 0;
  }

  /**
   * @param {keyof Images} key
   * @returns {Promise<Bytes | undefined>}
   */
  async read(key) {
    const image = await outcome((await this.#store()).get(key));
    if (image === undefined || ArrayBuffer.isView(image)) return /** @type {Bytes} */ (image);
    throw new Error("the browser holds something else than an image");
  }

  /**
   * Writes all of the images or none.
   * @param {Images} images
   */
  async write(images) {
    const database = await this.connect();
    const transaction = database.transaction(STORE, "readwrite", { durability: "strict" });
    for (const [key, image] of Object.entries(images))
      if (image) transaction.objectStore(STORE).put(image, key);
    transaction.commit();
    return new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? new Error("the write was aborted"));
    });
  }
}
