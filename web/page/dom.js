// Making elements, and talking to the user. Strings always become text nodes, never markup.

/** @import { Bytes } from "./protocol" */

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @param {string} name the tag, with any classes after dots
 * @param {(Node | string)[]} children
 */
export function make(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children);
  return element;
}

/**
 * @param {string[]} headings
 * @param {(Node | string)[][]} rows
 */
export function table(headings, rows) {
  const head = make("tr", ...headings.map((heading) => make("th", heading)));
  const body = rows.map((cells) => make("tr", ...cells.map((cell) => make("td", cell))));
  return make("table", make("thead", head), make("tbody", ...body));
}

/** @param {number} number */
export const grouped = (number) => number.toLocaleString("en-US");

/**
 * Shows a message over the screen, until it is dismissed or another takes its place.
 * @param {string} text
 * @param {HTMLElement[]} offers
 */
export function notify(text, ...offers) {
  byId("notice-offers").replaceChildren(...offers);
  byId("notice-text").textContent = text;
  byId("notice").hidden = false;
}

export function dismiss() {
  byId("notice").hidden = true;
}

/** @param {unknown} error */
export const causeOf = (error) =>
  error instanceof Error ? error.message || error.name : String(error);

/**
 * Does a job, and tells the user if it fails.
 * @param {string} failure how that message begins
 * @param {() => Promise<unknown>} job
 */
export function attempt(failure, job) {
  return job().catch((error) => notify(`${failure}: ${causeOf(error)}`));
}

/**
 * A button that goes with a message or a question, and leaves that open.
 * @param {string} label
 * @param {() => Promise<unknown>} job
 */
export function offer(label, job) {
  const button = make("button", label);
  button.onclick = () => attempt(`${label} has failed`, job);
  return button;
}

/**
 * Asks a question, and gives the label that was chosen among `choices`, or "" for "Cancel".
 * @param {string} title
 * @param {(HTMLElement | string)[]} parts paragraphs, and the offers that go with them
 * @param {string[]} choices
 * @returns {Promise<string>}
 */
export function ask(title, parts, ...choices) {
  const body = parts.map((part) => (typeof part === "string" ? make("p", part) : part));
  const buttons = [
    make("button", "Cancel"),
    ...choices.map((label) => make("button.primary", label)),
  ];
  const dialog = /** @type {HTMLDialogElement} */ (
    make("dialog", make("h2", title), ...body, make("div.buttons", ...buttons))
  );
  buttons.forEach((button, at) => (button.onclick = () => dialog.close(choices[at - 1])));
  buttons[0].autofocus = true;
  document.body.append(dialog);
  // A field to which a closing dialog hands the focus back gets keys but no text, in Chromium.
  byId("keyboard").blur();
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}

/** Long enough for the browser to have taken a download over. */
const DOWNLOAD_MILLISECONDS = 60_000;

/**
 * @param {string} name
 * @param {Bytes | string} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(make("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
}
