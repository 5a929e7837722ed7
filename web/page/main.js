// Starts the machine and joins the parts of the page.

import { DiskPanel } from "./disk-panel.js";
import { Disk } from "./disk.js";
import { attempt, byId, notify } from "./dom.js";
import { focusMachine, listen } from "./input.js";
import { RebuildPanel } from "./rebuild-panel.js";
import { Remote } from "./remote.js";
import { show, toggleFullScreen } from "./screen.js";

/** @import { Input, News } from "./protocol" */

const PANELS = ["guide", "rebuild", "disk"];

/** @param {string} chosen */
function showPanel(chosen) {
  byId("panels").scrollTop = 0;
  for (const name of PANELS) {
    byId(`${name}-panel`).hidden = name !== chosen;
    byId(`${name}-tab`).ariaSelected = String(name === chosen);
  }
}

/** @param {string} name a file of the site */
async function load(name) {
  const response = await fetch(name, { cache: "no-cache" });
  if (!response.ok) throw new Error(`the server answers ${response.status} for ${name}`);
  return response;
}

async function loadModule() {
  const code = (await load("machine.packed")).body?.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(code).arrayBuffer());
}

const fullScreen = () => attempt("No full screen", () => toggleFullScreen().then(focusMachine));

/**
 * @param {News} news
 * @param {Disk} disk
 */
function hear(news, disk) {
  switch (news.news) {
    case "screen":
      return show(news.bytes);
    case "writing":
      return disk.noteWriting();
    case "idle":
      return disk.noteIdle(news.inputs);
    case "disk":
      return disk.save(news.bytes);
    case "unsaved":
      return disk.noteFailure(news.text);
    case "copied":
      return attempt("The copy stays within the machine", () =>
        navigator.clipboard.writeText(news.text),
      );
    case "crash":
      return notify(`The machine has stopped: ${news.text}`);
  }
}

/**
 * @param {Remote} machine
 * @param {Disk} disk
 */
function connectControls(machine, disk) {
  /** @param {Input} input */
  const send = async (input) => {
    disk.noteInput(input);
    for (const wish of (await machine.call({ kind: "input", input })).value) {
      if (wish.wish === "notice") notify(wish.text);
      else if (wish.wish === "help") showPanel("guide");
      else fullScreen();
    }
  };
  listen(send);
  byId("full-screen").onclick = fullScreen;
  byId("reset").onclick = () => send({ type: "reset" }).then(focusMachine);
  focusMachine();
}

async function start() {
  const loadSystem = async () => new Uint8Array(await (await load("system.lzma")).arrayBuffer());
  const [module, system] = await Promise.all([loadModule(), loadSystem()]);
  const machine = new Remote(module);
  const disk = new Disk(machine);
  machine.onNews = (news) => hear(news, disk);
  const { bytes: pristine } = await machine.call({ kind: "unpack" }, system);
  await disk.start(pristine);
  connectControls(machine, disk);

  const { value: sabotages } = await machine.call({ kind: "sabotages" });
  const rebuildPanel = new RebuildPanel(module, disk, sabotages);
  await new DiskPanel(machine, disk, pristine).refresh();
  byId("panels").inert = false;
  if (new URLSearchParams(location.search).has("rebuild")) {
    showPanel("rebuild");
    await rebuildPanel.run();
  }
}

for (const name of PANELS) byId(`${name}-tab`).onclick = () => showPanel(name);
byId("dismiss").onclick = () => {
  byId("notice").hidden = true;
  focusMachine();
};
attempt("The machine cannot start", start);
