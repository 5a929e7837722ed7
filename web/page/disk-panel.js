// The Disk panel, and files that are dropped on the page.

import { ask, attempt, byId, download, grouped, inputById, make, notify, table } from "./dom.js";

/** @import { Bytes } from "./protocol" */
/** @import { Disk } from "./disk.js" */
/** @import { Remote } from "./remote.js" */

/** Room for the image of a whole SD card as `risc5 disk new --card` writes it. */
const MAX_MEBIBYTES = 512;
const IMAGE_NAME = /\.(dsk|img)$/i;
const RESTART_WARNING = "The machine restarts, so text that you have not stored is lost.";

/** @param {File} file */
async function contentsOf(file) {
  if (file.size > MAX_MEBIBYTES << 20)
    throw new Error(`${file.name} is larger than ${MAX_MEBIBYTES} MiB`);
  const contents = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} is a folder, or a file that cannot be read`);
  });
  return new Uint8Array(contents);
}

export class DiskPanel {
  #machine;
  #disk;
  #pristine;

  /**
   * @param {Remote} machine
   * @param {Disk} disk
   * @param {Bytes} pristine the site's system
   */
  constructor(machine, disk, pristine) {
    this.#machine = machine;
    this.#disk = disk;
    this.#pristine = pristine;
    disk.onChange = () => void this.refresh();

    onClick("download", "Cannot download the disk", async () =>
      download("Oberon.dsk", await disk.snapshot()),
    );
    onClick("upgrade", "Cannot upgrade the disk", () => this.#upgrade());
    onClick("fresh", "Cannot start afresh", () =>
      this.#offer("Start with a fresh system?", pristine),
    );
    onClick("restore", "Cannot restore the disk", async () => {
      const previous = await disk.storage?.read("previous");
      if (previous) await this.#offer("Return to the previous disk?", previous);
    });
    pickWith("add", (files) => this.#add(files));
    pickWith("open", ([file]) => this.#open(file));
    inputById("filter").oninput = () => this.#filter();
    onDrop((files) => {
      const image = files.find(({ name }) => IMAGE_NAME.test(name));
      if (!image) this.#add(files);
      else if (files.length === 1) this.#open(image);
      else notify(`Nothing was added. ${image.name} is an image: drop it alone to boot it`);
    });
  }

  /** Lists the files, and offers an upgrade if there is one. */
  refresh() {
    return attempt("Cannot list the files", async () => {
      const image = await this.#disk.snapshot();
      const { value: files } = await this.#machine.call({ kind: "list" }, image);
      const rows = files.map(({ name, length }) => [this.#link(name), grouped(length)]);
      byId("files").replaceChildren(table([`${files.length} files`, "Bytes"], rows));
      this.#filter();

      const { length } = this.#pristine;
      const { value: age } = await this.#machine.call(
        { kind: "age", length },
        image,
        this.#pristine,
      );
      byId("upgrade-offer").hidden = age !== "older" || !this.#disk.storage;
      byId("restore").hidden = !(await this.#disk.storage?.read("previous"));
    });
  }

  /** @param {string} name */
  #link(name) {
    const link = make("button.link", name);
    link.onclick = () =>
      attempt(`Cannot download ${name}`, async () => {
        download(
          name,
          (await this.#machine.call({ kind: "get", name }, await this.#disk.snapshot())).bytes,
        );
      });
    return link;
  }

  #filter() {
    const part = inputById("filter").value.toLowerCase();
    for (const row of byId("files").querySelector("tbody")?.rows ?? []) {
      row.hidden = !row.cells[0].textContent.toLowerCase().includes(part);
    }
  }

  /** @param {File} file */
  #open(file) {
    return attempt(`Cannot boot ${file.name}`, async () => {
      const { bytes } = await this.#machine.call({ kind: "accept" }, await contentsOf(file));
      await this.#offer(`Boot ${file.name}?`, bytes);
    });
  }

  /**
   * @param {string} question
   * @param {Bytes} image
   */
  async #offer(question, image) {
    const { storage } = this.#disk;
    if (!storage) {
      const warning =
        "Work in this tab is not saved, and is lost unless you download the disk first.";
      if ((await ask(question, warning, "Boot it")) !== "Cancel") await this.#disk.visit(image);
      return;
    }
    const options =
      "Trying it leaves your disk as it is, and saves nothing. Replacing your disk keeps that as " +
      "the previous disk, in place of any earlier one.";
    const choice = await ask(
      question,
      `${options} ${RESTART_WARNING}`,
      "Try it",
      "Replace my disk",
    );
    if (choice === "Cancel") return;
    // A guest that has damaged its disk can still be left: the last sound state is the stored one.
    const own = await this.#disk
      .snapshot()
      .catch(async () => (await storage.read("current")) ?? this.#pristine);
    if (choice === "Try it")
      await storage.write({ current: own }).then(() => this.#disk.visit(image));
    else await this.#disk.replace({ current: image, previous: own });
  }

  /** @param {File[]} files all of which are added, or none */
  #add(files) {
    const withFiles = async () => {
      let image = await this.#disk.snapshot();
      for (const file of files) {
        const request = /** @type {const} */ ({ kind: "put", name: file.name, length: file.size });
        image = (await this.#machine.call(request, image, await contentsOf(file))).bytes;
      }
      return image;
    };
    return attempt("Nothing was added", async () => {
      // What does not fit is refused before any question. The guest runs on during that.
      await withFiles();
      const { value: present } = await this.#machine.call(
        { kind: "list" },
        await this.#disk.snapshot(),
      );
      const names = files.map(({ name }) =>
        present.some((old) => old.name === name) ? `${name} (replaces the one on the disk)` : name,
      );
      const choice = await ask(
        "Add files to the disk?",
        `${names.join("\n")}\n\n${RESTART_WARNING}`,
        "Add and restart",
      );
      if (choice !== "Cancel") await this.#disk.replace({ current: await withFiles() });
    });
  }

  async #upgrade() {
    const plan =
      "Your own files and edits stay, and the disk as it is now is kept as the previous disk.";
    if ((await ask("Upgrade your disk?", `${plan} ${RESTART_WARNING}`, "Upgrade")) === "Cancel")
      return;
    const previous = await this.#disk.snapshot();
    const { length } = this.#pristine;
    const { value, bytes } = await this.#machine.call(
      { kind: "upgrade", length },
      previous,
      this.#pristine,
    );
    await this.#disk.replace({ current: bytes, previous });
    notify(`Your disk is upgraded.\n${value}`);
  }
}

/**
 * @param {string} id
 * @param {string} failure as for `attempt`
 * @param {() => Promise<unknown>} job
 */
function onClick(id, failure, job) {
  byId(id).onclick = () => attempt(failure, job);
}

/**
 * Lets a button choose files, through the file field that follows it.
 * @param {string} id
 * @param {(files: File[]) => void} use
 */
function pickWith(id, use) {
  const field = /** @type {HTMLInputElement} */ (byId(id).nextElementSibling);
  byId(id).onclick = () => field.click();
  field.onchange = () => {
    if (field.files?.length) use([...field.files]);
    field.value = "";
  };
}

/** @param {(files: File[]) => void} use */
function onDrop(use) {
  document.ondragover = (event) => {
    event.preventDefault();
    byId("drop-hint").hidden = !event.dataTransfer?.types.includes("Files");
  };
  document.ondragleave = (event) => {
    byId("drop-hint").hidden ||= event.relatedTarget === null;
  };
  document.ondrop = (event) => {
    event.preventDefault();
    byId("drop-hint").hidden = true;
    if (event.dataTransfer?.files.length) use([...event.dataTransfer.files]);
  };
}
