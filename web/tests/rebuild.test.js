// The Rebuild panel, beside `risc5 rebuild`.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { STOCK, SYSTEM, bootScreen, eventually, risc5, scratch, visitor } from "./lab.js";

/** Waits for the verdict, and checks every count and checksum of the report against the command's. */
async function verdictAsNative(tab, ...words) {
  const verdict = await tab.text("#verdict:not(:empty)");
  const ours = JSON.parse(readFileSync(await tab.download("Download the report")));
  const native = JSON.parse(risc5("rebuild", ...words, "--json"));
  const hostsOwn = { host_seconds: 0, skipped_instructions: 0 };
  assert.deepEqual({ ...ours, ...hostsOwn }, { ...native, ...hostsOwn });
  assert.ok((await tab.text("#findings")).includes(native.cycles.toLocaleString("en-US")));
  await tab.page.locator("#outcome").evaluate((outcome) => outcome.scrollIntoView());
  return verdict;
}

async function tabWith(t, image) {
  const tab = await (await visitor(t)).open();
  await tab.drop(image);
  await tab.press("Try it");
  await eventually(() => tab.screen(), bootScreen(image));
  await tab.panel("Rebuild");
  return tab;
}

test("index.html?rebuild finds the bundled compiler at its fixed point", async (t) => {
  const tab = await (await visitor(t)).open("?rebuild");
  await tab.page.getByText(/Generation 1: compiling/).waitFor();
  await tab.screenshot("progress");
  assert.equal(await verdictAsNative(tab, SYSTEM), "fixed-point");
  await tab.page.getByText("Generation 2").click();
  await tab.screenshot("fixed-point");
});

test("a stock image diverges, and a sabotage is caught", async (t) => {
  copyFileSync(STOCK, scratch("stock.dsk"));
  const tab = await tabWith(t, scratch("stock.dsk"));
  await tab.press("Rebuild the compiler");
  assert.equal(await verdictAsNative(tab, STOCK), "diverged");
  assert.match(await tab.text("#findings"), /First differenceORS/);
  await tab.screenshot("diverged");

  await tab.page.getByText("Cheat, and see it caught").click();
  await tab.page.getByRole("switch", { name: "flip-bit" }).click();
  await tab.page.getByRole("switch", { name: "skip-build" }).click();
  await tab.screenshot("sabotages");
  await tab.press("Rebuild the compiler");
  assert.equal(await verdictAsNative(tab, STOCK, "--sabotage", "skip-build"), "no-evidence");
  assert.match(await tab.text("li.failed"), /^written/);
  await tab.screenshot("no-evidence");
});

test("a log from an image is shown as text", async (t) => {
  const body =
    'Texts.OpenWriter(W); Texts.WriteString(W, "<img src=x>"); Texts.WriteLn(W); Texts.Append(Oberon.Log, W.buf)';
  writeFileSync(
    scratch("ORP.Mod"),
    `MODULE ORP; IMPORT Texts, Oberon; VAR W: Texts.Writer; PROCEDURE Compile*; BEGIN ${body} END Compile; END ORP.`,
  );
  copyFileSync(STOCK, scratch("loud.dsk"));
  risc5("disk", "put", "loud.dsk", "ORP.Mod");
  const tab = await tabWith(t, scratch("loud.dsk"));
  await tab.press("Rebuild the compiler");
  await tab.text("#verdict:not(:empty)");
  assert.match(await tab.text("#findings"), /<img src=x>/);
  assert.equal(await tab.page.locator("#findings img").count(), 0);
});

test("an experiment can be stopped", async (t) => {
  const tab = await (await visitor(t)).open("?rebuild");
  await tab.page.getByText(/Generation 1: compiling/).waitFor();
  await tab.press("Stop");
  await eventually(
    () => tab.text("#outcome").then((text) => text.trim()),
    "The experiment gave no verdict: you stopped it",
  );
});
