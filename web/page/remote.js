// A worker as the page sees it.

/** @import { Bytes, Call, News, Reply, Requests } from "./protocol" */

export class Remote {
  #worker = new Worker(new URL("worker/main.js", import.meta.url), { type: "module" });
  /** @type {{ resolve(reply: any): void, reject(error: Error): void }[]} */
  #waiting = [];
  /**
   * Why the worker is gone, once it is.
   * @type {Error | undefined}
   */
  #ending;
  /** @param {News} _news */
  onNews = (_news) => {};

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#worker.postMessage(module);
    this.#worker.onmessage = ({ data }) => {
      if ("news" in data) this.onNews(data);
      else if ("reply" in data) this.#waiting.shift()?.resolve(data.reply);
      else this.#waiting.shift()?.reject(new Error(data.refusal));
    };
    this.#worker.onerror = ({ message = "its script could not be loaded" }) => {
      this.onNews({ news: "crash", text: message });
      this.end(message);
    };
  }

  /**
   * @template {keyof Requests} Kind
   * @param {{ kind: Kind } & Call<Kind>} request
   * @param {Bytes[]} parts
   * @returns {Promise<Reply<Kind>>}
   */
  call(request, ...parts) {
    if (this.#ending) return Promise.reject(this.#ending);
    this.#worker.postMessage({ request, parts });
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** @param {string} reason what all requests fail with from now on */
  end(reason) {
    this.#worker.terminate();
    this.#ending = new Error(reason);
    for (const { reject } of this.#waiting.splice(0)) reject(this.#ending);
  }
}
