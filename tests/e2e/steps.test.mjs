// height.png?step=, and its decoder in the npm package.
import assert from 'node:assert/strict';
import { connect } from 'node:net';
import { test } from 'node:test';
import { decodeHeights } from '../../clients/js/src/decode-heights.js';
import { RUGGED, serve } from './support/fixtures.mjs';
import { assertProblem, get, getJson, request } from './support/http.mjs';
import { decodePng } from './support/png.mjs';
import { assertNear, readTile, tilePath } from './support/tiles.mjs';

const SIDE = RUGGED.tile_size + 1;
const recipes = {
  rugged: RUGGED,
  spires: { tile_size: 32, layers: [{ type: 'noise', wavelength: 12, amplitude: 9000 }] },
};

/** The heights as the header gives them, once they are known to equal the decoder's. */
async function readSteps(daemon, path) {
  const { body, headers } = await get(daemon, path);
  const [min, max] = headers['x-height-range'].split(',').map(Number);
  const decoded = await decodeHeights(body);
  decodePng(body).values.forEach((level, k) =>
    assert.equal(decoded.heights[k], Math.fround(min + (level * (max - min)) / 65535)),
  );
  assertNear(decoded.step, (max - min) / 65535, 1e-12);
  return { ...decoded, headers };
}

test('levels are whole steps from 0 m, so neighbours agree', async (t) => {
  const daemon = await serve(t);
  for (const [asked, step] of [['auto', 0.125], [0.015625, 0.015625], [3, 3]]) {
    const [west, east] = await Promise.all(
      [-1, 0].map((x) => readSteps(daemon, tilePath('rugged:1', [1, x, 4], `height.png?step=${asked}`))),
    );
    const { values: exact } = await readTile(daemon, 'rugged:1', [1, -1, 4], 'height.f32');
    assert.equal(west.step, step);
    west.heights.forEach((height, k) => {
      assert.equal(Math.abs(height % step), 0);
      assertNear(height, exact[k], step / 2 + 1e-5);
    });
    for (let j = 0; j < SIDE; j++) assert.equal(west.heights[j * SIDE + SIDE - 1], east.heights[j * SIDE]);
  }
});

test('the range is the same from either cache, and for HEAD', async (t) => {
  for (const [args, source] of [[[], 'memory'], [['--memory-cache', '0'], 'disk']]) {
    const daemon = await serve(t, { args });
    const path = tilePath('rugged:1', [0, 3, 3], 'height.png?step=0.01');
    const { headers: first } = await get(daemon, path);
    const { headers: second } = await get(daemon, path, { method: 'HEAD' });
    assert.match(first['x-height-range'], /^-?\d+\.\d\d?, \d+\.?\d{0,2}$/);
    assert.deepEqual([second['x-cache'], second['x-height-range']], [source, first['x-height-range']]);
  }
});

test('where the heights do not fit, auto is coarser and a number is refused', async (t) => {
  const daemon = await serve(t, { recipes });
  const path = (step) => tilePath('spires:1', [0, 0, 0], `height.png?step=${step}`);
  const { values: exact } = await readTile(daemon, 'spires:1', [0, 0, 0], 'height.f32');
  const { step, heights } = await readSteps(daemon, path('auto'));
  assert.ok([0.125, 0.25, 0.5].includes(step), `${step}`);
  heights.forEach((height, k) => assertNear(height, exact[k], step / 2));
  assertProblem(await request(daemon, path(step / 2)), 400, /cannot hold the heights here, from -\d+/);
});

test('a region has the levels of its tiles, and states its length to HTTP/1.0', async (t) => {
  const daemon = await serve(t);
  const path = '/v1/worlds/rugged:1/region/height.png?width=33&height=600&step=auto';
  const { heights, height } = await readSteps(daemon, path);
  const tile = await readSteps(daemon, tilePath('rugged:1', [0, 0, 9], 'height.png?step=auto'));
  assert.equal(height, 600);
  assert.deepEqual(heights.subarray(9 * 32 * SIDE, (9 * 32 + SIDE) * SIDE), tile.heights);

  const socket = connect(new URL(daemon.url).port, '127.0.0.1');
  socket.write(`GET ${path} HTTP/1.0\r\n\r\n`);
  const reply = Buffer.concat(await socket.toArray());
  const stored = reply.subarray(reply.indexOf('\r\n\r\n') + 4);
  assert.match(`${reply}`, new RegExp(`Content-Length: ${stored.length}\r`));
  assert.deepEqual((await decodeHeights(stored)).heights, heights);
});

test('the decoder takes a range for a file without a step, and names what is wrong', async (t) => {
  const daemon = await serve(t);
  const { range } = await getJson(daemon, '/v1/worlds/rugged:1');
  const file = async (product) => (await get(daemon, tilePath('rugged:1', [0, 0, 0], product))).body;
  const plain = await file('height.png');
  const { values: exact } = await readTile(daemon, 'rugged:1', [0, 0, 0], 'height.f32');
  const { heights, step } = await decodeHeights(plain, range);
  heights.forEach((height, k) => assertNear(height, exact[k], step));

  for (const text of [range.join(', '), range.map(String)])
    assert.deepEqual((await decodeHeights(plain, text)).heights, heights);
  for (const wrong of [undefined, [5, 0], [NaN, 1]])
    await assert.rejects(decodeHeights(plain, wrong), /range is .*\[min, max\]/);
  await assert.rejects(decodeHeights(plain.subarray(0, 900), range), /cut short/);
  await assert.rejects(decodeHeights(await file('color.png'), range), /not 16-bit grey/);
  await assert.rejects(decodeHeights(plain.fill(7, 60, 90), range), /damaged/);
});

test('a step that makes no sense is refused', async (t) => {
  const daemon = await serve(t);
  for (const [product, detail] of [
    ['height.png?step=0', /step is "?0/],
    ['height.png?step=1&min=0', /cannot be given with min or max/],
    ['height.r16?step=1', /step/],
  ])
    assertProblem(await request(daemon, tilePath('rugged:1', [0, 0, 0], product)), 400, detail);
});
