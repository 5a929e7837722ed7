// The Machine panel: which machine runs, and what its guest writes to the debug console.

import { byId } from "./dom.js";

/** @import { DiskActions } from "./disk-actions.js" */
/** @import { Disk } from "./disk.js" */
/** @import { Model } from "./protocol" */

/** So many characters of the console are kept. */
const CONSOLE_LENGTH = 100_000;

const choice = /** @type {HTMLSelectElement} */ (byId("model"));

/**
 * @param {Disk} disk
 * @param {DiskActions} actions
 */
export function connectMachinePanel(disk, actions) {
  const showModel = () => (choice.value = disk.model);
  disk.onModel = showModel;
  choice.onchange = () => actions.changeModel(/** @type {Model} */ (choice.value)).then(showModel);
}

/** @param {string} text what the guest has written */
export function addToConsole(text) {
  const lines = byId("console");
  lines.textContent = (lines.textContent + text).slice(-CONSOLE_LENGTH);
  lines.scrollTop = lines.scrollHeight;
}
