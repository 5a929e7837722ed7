// Keeping work, and moving images and files in and out.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SITE, STOCK, SYSTEM, bootScreen, eventually, risc5, scratch, visitor } from "./lab.js";

function hostFile(name, contents) {
  writeFileSync(scratch(name), contents);
  return scratch(name);
}

async function assertSameDisk(tab, image) {
  const report = risc5("disk", "diff", await tab.download("Download the disk"), image, "--json");
  assert.ok(JSON.parse(report).equal, report);
}

test("work survives a reload and a closed tab, and a second tab cannot touch it", async (t) => {
  const { open } = await visitor(t);
  const first = await open();
  await first.write("mine");
  await first.store("mine");
  await first.page.reload();
  assert.equal(await first.file("Welcome.Text"), "mine");

  const second = await open();
  assert.match(await second.notice(), /not saved: your disk is open in another tab/);
  await second.write("intruder");
  await second.store("intruder");
  await first.page.close();
  await second.page.close();
  assert.equal(await (await open()).file("Welcome.Text"), "mine");
});

test("a store is saved without the help of the wall clock", async (t) => {
  const { open, overrides } = await visitor(t);
  const slowly =
    "const now = performance.now.bind(performance); performance.now = () => now() / 1000;";
  overrides["worker/binding.js"] = slowly + readFileSync(join(SITE, "worker/binding.js"));
  const tab = await open();
  await tab.write("mine");
  await tab.keys("Control+s");
  const isStored = () =>
    tab.page.evaluate(async () => {
      const { Storage } = await import("./storage.js");
      return (await (await Storage.open()).read("current")) !== undefined;
    });
  await eventually(isStored, true);
  delete overrides["worker/binding.js"];
  await tab.page.reload();
  assert.equal(await tab.file("Welcome.Text"), "mine");
});

test("leaving brings up the warning from the key that stores until the disk is saved", async (t) => {
  const tab = await (await visitor(t)).open();
  await tab.write("mine");
  const warnsAfter = (keys) =>
    tab.page.evaluate((keys) => {
      for (const key of keys) keyboard.dispatchEvent(new KeyboardEvent("keydown", key));
      return !dispatchEvent(new Event("beforeunload", { cancelable: true }));
    }, keys);
  await eventually(() => warnsAfter([]), false);
  const control = { code: "ControlLeft", key: "Control" };
  assert.ok(await warnsAfter([control, { code: "KeyS", key: "s", ctrlKey: true }]));
  await eventually(() => warnsAfter([]), false);
  await tab.page.reload();
  assert.equal(await tab.file("Welcome.Text"), "mine");
});

test("a dropped image replaces the disk only on request, and that can be undone", async (t) => {
  const tab = await (await visitor(t)).open();
  await tab.write("mine");
  await tab.store("mine");
  const stock = hostFile("stock.dsk", readFileSync(STOCK));
  for (const choice of ["Cancel", "Try it"]) {
    await tab.drop(stock);
    await tab.press(choice);
    if (choice === "Try it") await eventually(() => tab.screen(), bootScreen(stock));
    await tab.page.reload();
    assert.equal(await tab.file("Welcome.Text"), "mine");
  }

  await tab.drop(stock);
  await tab.page.locator("dialog").waitFor();
  await tab.screenshot("question");
  await tab.press("Replace my disk");
  await eventually(() => tab.screen(), bootScreen(stock));
  await tab.page.reload();
  assert.match(await tab.file("ORP.Mod"), /MODULE ORP;/);
  await tab.screenshot("stock");
  await tab.press("Previous disk…");
  await tab.press("Replace my disk");
  assert.equal(await tab.file("Welcome.Text"), "mine");
});

test("dropped files give the image that the native command makes", async (t) => {
  const tab = await (await visitor(t)).open();
  const files = [hostFile("A.Mod", "\uFEFFMODULE A;\r\nEND A.\r\n"), hostFile("B.bin", "\0\n\r")];
  await tab.drop(...files);
  await tab.press("Add and restart");
  assert.equal(await tab.file("A.Mod"), "MODULE A;\nEND A.\n");

  copyFileSync(SYSTEM, scratch("native.dsk"));
  risc5("disk", "put", "native.dsk", ...files);
  await assertSameDisk(tab, scratch("native.dsk"));
});

test("what cannot be used is refused with its cause, and changes nothing", async (t) => {
  const tab = await (await visitor(t)).open();
  risc5("disk", "new", "blank.dsk");
  mkdirSync(scratch("Sources"));
  truncateSync(hostFile("huge.img", ""), 2 ** 30);
  for (const [files, message] of [
    [[hostFile("letter.dsk", "Dear reader")], /Cannot boot letter.dsk: .*Oberon/],
    [[hostFile("empty.dsk", "")], /the image is empty/],
    [[hostFile("cut.dsk", readFileSync(SYSTEM).subarray(0, 200_000))], /truncated/],
    [[scratch("blank.dsk")], /no system in its boot area/],
    [[scratch("huge.img")], /larger than 512 MiB/],
    [[scratch("Sources")], /Nothing was added: Sources is a folder/],
    [[SYSTEM, hostFile("Other.Mod", "")], /system.dsk is an image: drop it alone/],
    [
      [hostFile("Good.Text", ""), hostFile("<b>bold.txt", "")],
      /Nothing was added: "<b>bold.txt" cannot be/,
    ],
  ]) {
    await tab.drop(...files);
    assert.match(await tab.notice(), message);
  }
  await tab.panel("Disk");
  await assertSameDisk(tab, SYSTEM);
});

test("a name on an image is shown as text", async (t) => {
  const markup = "Zz<img src=x>";
  const plain = "Z".padEnd(markup.length, "z");
  copyFileSync(STOCK, scratch("named.dsk"));
  risc5("disk", "put", "named.dsk", hostFile(plain, "x"));
  const forged = readFileSync(scratch("named.dsk"), "latin1").replaceAll(plain, markup);

  const tab = await (await visitor(t)).open();
  await tab.drop(hostFile("named.dsk", Buffer.from(forged, "latin1")));
  await tab.press("Try it");
  await eventually(async () => (await tab.text("#files")).includes(markup), true);
  assert.equal(await tab.page.locator("#files img").count(), 0);
});

test("a newer site offers the upgrade of the native command", async (t) => {
  copyFileSync(SYSTEM, scratch("old.dsk"));
  risc5("disk", "get", "old.dsk", "System.Manifest");
  const manifest = readFileSync(scratch("System.Manifest"), "latin1").replace(
    /risc5 \S+/,
    "risc5 0.0.1",
  );
  risc5("disk", "put", "old.dsk", hostFile("System.Manifest", manifest));

  const { open, overrides } = await visitor(t);
  overrides["system.lzma"] = execFileSync("xz", [
    "--format=lzma",
    "-0",
    "--stdout",
    scratch("old.dsk"),
  ]);
  const tab = await open();
  const offer = tab.page.locator("#upgrade-offer");
  assert.ok(await offer.isHidden());
  await tab.drop(hostFile("Own.Mod", "MODULE Own; END Own."));
  await tab.press("Add and restart");
  await tab.file("Own.Mod");
  copyFileSync(await tab.download("Download the disk"), scratch("old.dsk"));

  delete overrides["system.lzma"];
  await tab.page.reload();
  await tab.press("Upgrade…");
  await tab.press("Upgrade");
  assert.equal(await tab.notice(), "Your disk is upgraded.\nkept Own.Mod\nrecompiled Own.Mod\n");
  await offer.waitFor({ state: "hidden" });
  risc5("disk", "upgrade", "old.dsk");
  await tab.panel("Disk");
  await assertSameDisk(tab, scratch("old.dsk"));
});

test("a disk in a later format is left alone", async (t) => {
  const { open, overrides } = await visitor(t);
  overrides["main.js"] = 'indexedDB.open("risc5", 2).onsuccess = () => (panels.inert = false);';
  await (await open()).page.close();
  delete overrides["main.js"];
  assert.match(await (await open()).notice(), /not saved: a newer site has stored your disk/);
});
