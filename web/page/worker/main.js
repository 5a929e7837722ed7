// A worker: it serves the page's requests in order, and keeps a booted machine running between them.
// The first message is the compiled module.

import { bind } from "./binding.js";

/** @import { Call, News } from "../protocol" */

/** Milliseconds between turns while the screen changes or the user acts, and at rest. */
const [LIVELY_PAUSE, RESTING_PAUSE] = [8, 60];
/** Rest begins so many milliseconds after the last such event. */
const REST_AFTER = 300;

/** @type {ReturnType<typeof bind>} */
let serve;
let [timer, lastEvent, isTurnPosted, isPaused, toldWork] = [0, 0, false, false, ""];
/** How many inputs have come, and how many of them the guest has dealt with. */
const inputs = { served: 0, done: 0 };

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
    try {
      postMessage({ reply: answer(request, parts) });
    } catch (error) {
      postMessage({ refusal: /** @type {Error} */ (error).message });
    }
  };
};

/**
 * @param {Call<any>} request
 * @param {Uint8Array[]} parts
 */
function answer(request, parts) {
  if (request.kind === "input") inputs.served++;
  const reply = request.kind === "resume" ? {} : serve(request, ...parts);
  if (request.kind === "boot") toldWork = "";
  if (request.kind === "resume") isPaused = false;
  if (request.kind === "finish") {
    turn();
    isPaused = request.pause;
  }
  if (["boot", "input", "resume"].includes(request.kind)) {
    lastEvent = performance.now();
    turnSoon();
  }
  return reply;
}

function turnSoon() {
  clearTimeout(timer);
  if (!isTurnPosted) soon.port2.postMessage(null);
  isTurnPosted = true;
}

function turn() {
  clearTimeout(timer);
  if (isPaused) return;
  const { value, bytes } = serve({ kind: "run" });
  // The page has a change before it hears that the write, or the input that caused it, is over.
  if (value.changed) offerDisk();
  if (value.failure !== null) tell({ news: "unsaved", text: value.failure });
  if (value.idle) inputs.done = inputs.served;
  const work = /** @type {const} */ ({ news: "work", work: value.work, inputs: inputs.done });
  if (toldWork !== JSON.stringify(work)) tell(work);
  toldWork = JSON.stringify(work);
  if (value.copied !== null) tell({ news: "copied", ...value.copied });
  if (value.console) tell({ news: "console", text: value.console });
  if (bytes.length > 0) {
    lastEvent = performance.now();
    tell({ news: "screen", top: value.top, size: value.size, bytes });
  }

  const isResting = performance.now() - lastEvent > REST_AFTER;
  if (value.busy) turnSoon();
  else timer = setTimeout(turn, isResting ? RESTING_PAUSE : LIVELY_PAUSE);
}

function offerDisk() {
  const { value: damage, bytes } = serve({ kind: "snapshot" });
  tell(damage === null ? { news: "disk", bytes } : { news: "unsaved", text: damage });
}
