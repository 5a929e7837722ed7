// Which disk the machine has, and keeping the user's work on it.

import { byId, causeOf, notify } from "./dom.js";
import { Storage, lock } from "./storage.js";

/** @import { Bytes, Input } from "./protocol" */
/** @import { Remote } from "./remote.js" */

export class Disk {
  /**
   * Where the running disk is saved. There is none if this tab may not save it.
   * @type {Storage | undefined}
   */
  storage;
  /** Called when the files may have changed. */
  onChange = () => {};

  #machine;
  /** Why there is no storage. */
  #hindrance = "";
  /** How often the guest has begun to write, and how many of those changes are stored. */
  #changes = { begun: 0, stored: 0 };
  /** Counts of inputs: all so far, those up to the last key or click, and those dealt with. */
  #inputs = { sent: 0, pressed: 0, done: 0 };
  /** Whether the machine's disk is about to be exchanged, so that its changes no longer count. */
  #isLeaving = false;

  /** @param {Remote} machine */
  constructor(machine) {
    this.#machine = machine;
    addEventListener("beforeunload", (event) => {
      const mayStore = this.storage && this.#inputs.done < this.#inputs.pressed;
      if (mayStore || this.#changes.begun !== this.#changes.stored) event.preventDefault();
    });
  }

  /** @param {Bytes} pristine the site's system, for a first visit */
  async start(pristine) {
    try {
      const storage = await Storage.open();
      const isOurs = await lock();
      const stored = await storage.read("current");
      await this.#machine.call({ kind: "boot" }, stored ?? pristine);
      if (isOurs) this.storage = storage;
      else this.#hindrance = "your disk is open in another tab. Close that one and reload.";
    } catch (error) {
      this.#hindrance = `${causeOf(error)}.`;
      await this.#machine.call({ kind: "boot" }, pristine);
    }
    if (!this.storage) notify(`Work in this tab is not saved: ${this.#hindrance}`);
    this.#showState();
  }

  /** The running machine's image. */
  async snapshot() {
    return (await this.#machine.call({ kind: "snapshot" })).bytes;
  }

  /** @param {Input} input any key or click may be the one that stores a text */
  noteInput({ type }) {
    this.#inputs.sent++;
    if (type === "key" || type === "button") this.#inputs.pressed = this.#inputs.sent;
  }

  /** @param {number} inputs how many of them the guest has dealt with */
  noteIdle(inputs) {
    this.#inputs.done = inputs;
  }

  noteWriting() {
    this.#changes.begun++;
    this.#showState();
  }

  /** @param {Bytes} image the disk after a change by the guest */
  async save(image) {
    if (this.#isLeaving) return;
    this.onChange();
    if (!this.storage) return;
    this.noteWriting();
    const { begun } = this.#changes;
    try {
      await this.storage.write({ current: image });
      this.#changes.stored = begun;
      this.#showState();
    } catch (error) {
      this.noteFailure(causeOf(error));
    }
  }

  /** @param {string} cause */
  noteFailure(cause) {
    notify(`Your work is not being saved: ${cause}`);
    showState("unsaved", `Not saved: ${cause}`);
  }

  /**
   * Stores an image in place of the disk and boots it. If it cannot be stored, nothing changes.
   * @param {{ current: Bytes, previous?: Bytes }} images
   */
  async replace(images) {
    this.#isLeaving = true;
    try {
      await this.storage?.write(images);
      await this.#machine.call({ kind: "boot" }, images.current);
      this.#changes.stored = this.#changes.begun;
    } finally {
      this.#isLeaving = false;
    }
    this.#showState();
    this.onChange();
  }

  /**
   * Boots an image and leaves the stored disk alone from now on.
   * @param {Bytes} image
   */
  async visit(image) {
    this.storage = undefined;
    this.#hindrance = "this image is only being tried. Reload to return to your disk.";
    await this.replace({ current: image });
  }

  #showState() {
    if (!this.storage) showState("unsaved", `Not saved: ${this.#hindrance}`);
    else if (this.#changes.begun !== this.#changes.stored) showState("saving", "Saving…");
    else showState("saved", "Your disk is saved in this browser");
  }
}

/**
 * @param {"saved" | "saving" | "unsaved"} state
 * @param {string} text
 */
function showState(state, text) {
  Object.assign(byId("saving"), { className: state, textContent: text });
}
