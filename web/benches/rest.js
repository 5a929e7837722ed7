// The processor time that the built site takes at rest: `node web/benches/rest.js`.

import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { browser, visitor } from "../tests/lab.js";

const SECONDS = 10;

/** The seconds of processor time of all of Chromium's processes. */
async function spent(session) {
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
}

// The test runner is only here to close the browser and the server.
test("the bundled system at rest", async (t) => {
  await (await visitor(t)).open();
  const session = await browser.newBrowserCDPSession();
  await sleep(SECONDS * 1000);
  const before = await spent(session);
  await sleep(SECONDS * 1000);
  const share = ((await spent(session)) - before) / SECONDS;
  t.diagnostic(`${(100 * share).toFixed(1)} % of a core`);
});
