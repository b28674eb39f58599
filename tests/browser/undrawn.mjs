// The viewer's Scene in Node, on a real daemon's tiles and chunks. It loads, chooses and collides
// as in a browser, but what it draws goes nowhere.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before } from 'node:test';
import { Scene } from '../../server/viewer/render/scene.js';
import { startDaemon, temporaryFolder } from '../e2e/daemon.mjs';

const DEFAULTS = { move: 'fly', distance: 50, detail: 'medium', ground: 'clipmap' };
const realFetch = globalThis.fetch;

/** Takes any call, and has any member. It stands for WebGL, and the other ways of drawing. */
const inert = new Proxy(function () {}, {
  get(_, name) {
    if (name === Symbol.toPrimitive) return () => 0;
    if (name === Symbol.iterator || name === 'then') return undefined;
    return { drawingBufferWidth: 1280, drawingBufferHeight: 540 }[name] ?? inert;
  },
  apply: () => inert,
  construct: () => inert,
});
Object.assign(globalThis, { OffscreenCanvas: inert, createImageBitmap: inert });

/** Updates a scene until nothing is missing or moving. `seconds` pass with each update. */
export async function settle(scene, { seconds = Infinity, eachFrame } = {}) {
  do {
    scene.update(seconds);
    if (scene.error) throw scene.error;
    if (scene.missingCount) await new Promise((resume) => setTimeout(resume, 5));
    else scene.draw(0);
    eachFrame?.();
  } while (!scene.settled);
}

/** Runs a daemon for the current suite. `wire.bytes` counts its replies' bodies as they were sent. */
export function useScenes(recipes = {}) {
  const wire = { bytes: 0 };
  let daemon;

  before(async () => {
    const folder = temporaryFolder();
    for (const [name, recipe] of Object.entries(recipes))
      writeFileSync(join(folder, `${name}.json`), JSON.stringify(recipe));
    daemon = await startDaemon({ args: ['--recipes', folder] });
    globalThis.fetch = async (url, options) => {
      const response = await realFetch(`${daemon.url}/${/v1\/.*/.exec(url)[0]}`, options);
      wire.bytes += Number(response.headers.get('Content-Length') ?? NaN);
      return response;
    };
  });
  after(() => daemon?.stop());

  async function ask(path, body) {
    const response = await fetch(`v1/worlds/${path}`, body && { method: 'POST', body: JSON.stringify(body) });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  return {
    wire,
    ask,
    /** A scene that has loaded nothing yet. Without a position, it is above the spawn. */
    async open(t, name, { position, aboveGround = false, ...options } = {}) {
      const pose = position ? { position: [...position], heading: 0, pitch: 0 } : null;
      const start = { pose, aboveGround, sun: null };
      const scene = new Scene(inert, inert, await ask(name), start, { ...DEFAULTS, ...options });
      t.after(() => scene.dispose());
      return scene;
    },
  };
}
