// The package in a browser, or in a worker of one.
import { TerraindError } from './error.js';
import { openOn } from './open.js';

export * from './exports.js';

// Bundlers find the two files by the spelling of `new URL` and `new Worker`, so keep it literal.

/** @type {import('./open.js').Platform} */
const browser = {
  async readWasm(url = new URL('../terraind.wasm', import.meta.url)) {
    const response = await fetch(url);
    if (!response.ok) throw new TerraindError('not_found', `${url} gave ${response.status}`);
    return response.arrayBuffer();
  },

  startThread(url, onAnswer, onCrash) {
    const worker = url
      ? new Worker(url, { type: 'module' })
      : new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data }) => onAnswer(data);
    worker.onerror = onCrash;
    return {
      post: (call) => worker.postMessage(call),
      setBusy() {},
      stop: () => worker.terminate(),
    };
  },
};

/**
 * Opens a world: 'earth:42', a recipe and a seed, an export, or the URL of a daemon's world.
 * @param {import('./open.js').WorldSource} source
 * @param {import('./types.js').Options} [options]
 */
export const open = (source, options) => openOn(browser, source, options);
