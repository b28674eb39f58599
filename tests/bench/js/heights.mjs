// `make bench-js` times the npm package beside the native library, on the same tiles and places.
// Each figure is the best of its rounds.
import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { BINARY, startDaemon } from '../../e2e/daemon.mjs';
import { terraind } from '../../js/support/installed.mjs';

const [ROUNDS, TILES, CALLS] = [15, 16, 1e6];

async function bestMs(task) {
  let best = Infinity;
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    await task();
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

async function getTiles(world) {
  for (let k = 0; k < TILES; k++)
    await world.get(`tiles/0/${(k % 4) - 22}/${(k >> 2) + 14}/height.f32`);
}

function walk(world) {
  let sum = 0;
  for (let k = 0; k < CALLS; k++) sum += world.height((k & 1023) * 0.11, (k >> 10) * 0.07);
  return sum;
}

const heightNs = async (world) => ((await bestMs(() => walk(world))) * 1e6) / CALLS;

for (const recipe of ['hills', 'alpine']) {
  const native = execFileSync(join(dirname(BINARY), 'native_heights'), [recipe]);
  const [nativeUs, nativeNs] = String(native).split(' ').map(Number);
  const world = await terraind.open(`${recipe}:42`);
  const us = ((await bestMs(() => getTiles(world))) * 1000) / TILES;
  const ratio = (us / nativeUs).toFixed(1);
  console.log(
    `${recipe} height.f32: ${us.toFixed(0)} µs, ${ratio}× native's ${nativeUs.toFixed(0)} µs`,
  );
  console.log(
    `${recipe} height: ${(await heightNs(world)).toFixed(0)} ns, native ${nativeNs.toFixed(0)} ns`,
  );
}

const daemon = await startDaemon();
const fetching = await terraind.open(`${daemon.url}/v1/worlds/hills:42`, { generate: false });
await fetching.load({ x: 0, z: 0, radius: 200 });
console.log(`height from fetched tiles: ${(await heightNs(fetching)).toFixed(0)} ns`);
await daemon.stop();
