// A worker: it serves the page's requests in order, and keeps a booted machine running between them.
// The first message is the compiled module.

import { bind } from "./binding.js";

/** @import { News } from "../protocol" */

/** Milliseconds between turns while the screen changes or the user acts, and at rest. */
const [LIVELY_PAUSE, RESTING_PAUSE] = [8, 60];
/** Rest begins so many milliseconds after the last such event. */
const REST_AFTER = 300;

/** @type {ReturnType<typeof bind>} */
let serve;
let [timer, lastEvent, isTurnPosted, wasWriting] = [0, 0, false, false];
/** How many inputs have come, and how many of them the page knows to be dealt with. */
const inputs = { served: 0, told: 0 };

/** A message comes round at once, where a timer would take 4 ms. */
const soon = new MessageChannel();
soon.port1.onmessage = () => {
  isTurnPosted = false;
  turn();
};

/** @param {News} news */
const tell = (news) => postMessage(news);

onmessage = ({ data: module }) => {
  serve = bind(module, (step) => tell({ news: "progress", ...step }));
  onmessage = ({ data: { request, parts } }) => {
    if (request.kind === "input") inputs.served++;
    try {
      postMessage({ reply: serve(request, ...parts) });
    } catch (error) {
      postMessage({ refusal: /** @type {Error} */ (error).message });
      return;
    }
    if (request.kind === "boot") wasWriting = false;
    if (request.kind === "boot" || request.kind === "input") {
      lastEvent = performance.now();
      turnSoon();
    }
  };
};

function turnSoon() {
  clearTimeout(timer);
  if (!isTurnPosted) soon.port2.postMessage(null);
  isTurnPosted = true;
}

function turn() {
  const { value, bytes } = serve({ kind: "run" });
  // The page hears of a write before it hears that the input which caused it is dealt with.
  if (value.writing && !wasWriting) tell({ news: "writing" });
  wasWriting = value.writing;
  if (value.changed) offerDisk();
  if (value.failure !== null) tell({ news: "unsaved", text: value.failure });
  if (value.idle && inputs.told < inputs.served) {
    inputs.told = inputs.served;
    tell({ news: "idle", inputs: inputs.told });
  }
  if (value.copied !== null) tell({ news: "copied", text: value.copied });
  if (bytes.length > 0) {
    lastEvent = performance.now();
    tell({ news: "screen", bytes });
  }

  const isResting = performance.now() - lastEvent > REST_AFTER;
  if (value.busy) turnSoon();
  else timer = setTimeout(turn, isResting ? RESTING_PAUSE : LIVELY_PAUSE);
}

function offerDisk() {
  try {
    tell({ news: "disk", bytes: serve({ kind: "snapshot" }).bytes });
  } catch (error) {
    tell({ news: "unsaved", text: /** @type {Error} */ (error).message });
  }
}
