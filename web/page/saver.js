// Gets the latest state of the user's disk into storage: one write at a time, until it is there.

import { causeOf } from "./dom.js";

/** @import { Bytes } from "./protocol" */
/** @import { Images, Storage } from "./storage.js" */

const RETRY_MILLISECONDS = 2000;

export class Saver {
  /**
   * The user's disk, once this tab has taken it over.
   * @type {Bytes | undefined}
   */
  latest;
  /** Whether the storage lacks that. */
  isBehind = false;
  /** Why the browser has refused the last write, if it has. */
  refusal = "";

  #storage;
  #onChange;
  /** @type {Promise<unknown>} */
  #lastWrite = Promise.resolve();
  #retry = 0;

  /**
   * @param {Storage} storage
   * @param {() => void} onChange
   */
  constructor(storage, onChange) {
    this.#storage = storage;
    this.#onChange = onChange;
    storage.onLoss = () => this.latest && this.save(this.latest);
  }

  /** @param {Bytes} image */
  save(image) {
    [this.latest, this.isBehind] = [image, true];
    this.#onChange();
    this.#catchUp();
  }

  /**
   * Stores another disk. If the browser refuses, this fails and nothing has changed.
   * @param {Images} images
   */
  replace(images) {
    return this.#inTurn(async () => {
      await this.#storage.write(images);
      [this.latest, this.isBehind, this.refusal] = [images.current, false, ""];
    });
  }

  #catchUp() {
    this.#inTurn(async () => {
      const current = this.latest;
      if (!current || !this.isBehind) return;
      clearTimeout(this.#retry);
      try {
        await this.#storage.write({ current });
        [this.isBehind, this.refusal] = [this.latest !== current, ""];
      } catch (error) {
        this.refusal = causeOf(error);
        this.#retry = setTimeout(() => this.#catchUp(), RETRY_MILLISECONDS);
      }
      this.#onChange();
    });
  }

  /** @param {() => Promise<void>} write */
  #inTurn(write) {
    return (this.#lastWrite = this.#lastWrite.then(write, write));
  }
}
