// The package in Node. Only this folder imports Node's modules, so bundlers for browsers meet none.
import { webcrypto } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { Worker } from 'node:worker_threads';
import { openOn } from '../open.js';

export * from '../exports.js';

// Node 18, which Debian 12 has, lacks this global.
globalThis.crypto ??= /** @type {Crypto} */ (webcrypto);

/** @type {import('../open.js').Platform} */
const node = {
  readWasm: (url = new URL('../../terraind.wasm', import.meta.url)) => readFile(url),

  startThread(url, onAnswer, onCrash) {
    // A worker refuses some of the program's own flags, such as --input-type.
    const worker = new Worker(url ?? new URL('./worker.js', import.meta.url), { execArgv: [] });
    worker.on('message', onAnswer).on('error', onCrash);
    return {
      post: (call) => worker.postMessage(call),
      setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
      stop: () => worker.terminate(),
    };
  },
};

/** @type {typeof import('../index.js').open} */
export const open = (source, options) => openOn(node, source, options);
