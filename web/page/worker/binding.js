// Calls into the WebAssembly module. `src/exports.rs` is the other side.

/** @import { Bytes, Call, Progress, Reply, Requests } from "../protocol" */

/** The kinds of message besides a reply. */
const [REFUSAL, PROGRESS, PANIC] = [1, 2, 3];

/**
 * Makes an instance with a memory of its own, and returns the function that serves requests.
 * @param {WebAssembly.Module} module
 * @param {(step: Progress) => void} onProgress
 */
export function bind(module, onProgress) {
  /** @type {{ kind: number, value: any, bytes: Bytes }} */
  let answer;

  /** @type {(start: number, length: number) => Bytes} */
  const view = (start, length) => new Uint8Array(exports.memory.buffer, start >>> 0, length);

  /** @type {(kind: number, json: number, jsonLength: number, start: number, length: number) => void} */
  const receive = (kind, json, jsonLength, start, length) => {
    const value = JSON.parse(new TextDecoder().decode(view(json, jsonLength)));
    if (kind === PROGRESS) onProgress(value);
    else if (kind === PANIC) throw new Error(`a bug in risc5: ${value}`);
    else answer = { kind, value, bytes: view(start, length).slice() };
  };

  const host = { receive, milliseconds: () => performance.now() };
  const exports =
    /** @type {{ memory: WebAssembly.Memory, reserve(length: number): number, serve(jsonStart: number): void }} */
    (new WebAssembly.Instance(module, { host }).exports);

  /**
   * @template {keyof Requests} Kind
   * @param {Call<Kind>} request
   * @param {Uint8Array[]} parts the request's bytes
   * @returns {Reply<Kind>}
   */
  return function serve(request, ...parts) {
    const jsonStart = parts.reduce((sum, part) => sum + part.length, 0);
    const json = new TextEncoder().encode(JSON.stringify(request));
    let next = exports.reserve(jsonStart + json.length);
    for (const part of [...parts, json]) {
      view(next, part.length).set(part);
      next += part.length;
    }
    exports.serve(jsonStart);
    if (answer.kind === REFUSAL) throw new Error(answer.value);
    return { value: answer.value, bytes: answer.bytes };
  };
}
