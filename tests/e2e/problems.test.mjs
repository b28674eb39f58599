// A wrong request gets a problem document that says what is wrong and what is allowed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serve } from './support/fixtures.mjs';
import { assertProblem, get, request } from './support/http.mjs';

const TILES = '/v1/worlds/hills:42/tiles';
const HEIGHT = `${TILES}/0/0/0/height.png`;

const MISTAKES = [
  ['/nothing', 404, /nothing at \/nothing/],
  [`${TILES}/0/0/height.png`, 404, /a tile is at .*{lod}\/{x}\/{z}/],
  [`${HEIGHT}/`, 404, /nothing at/],
  ['/a'.repeat(100), 404, /that many parts/],
  ['/v1/worlds/hills', 404, /RECIPE:SEED/],
  ['/v1/worlds/hils:42', 404, /did you mean "hills"/],
  ['/v1/worlds/hills:', 400, /seed is "", but must be 1 to 64/],
  ['/v1/worlds/hills:a.b', 400, /seed is "a.b"/],
  [`/v1/worlds/hills:${'7'.repeat(65)}`, 400, /1 to 64/],
  ['/v1/recipes/nothing', 404, /not a known recipe.*hills/],
  ['/v1/recipes/.%2Frugged', 404, /not a known recipe/],
  [`${TILES}/17/0/0/height.png`, 400, /lod is "17".* from 0 to 16/],
  [`${TILES}/-1/0/0/height.png`, 400, /lod is "-1"/],
  [`${TILES}/0/1.5/0/height.png`, 400, /x is "1.5".*whole number/],
  [`${TILES}/0/8388608/0/height.png`, 400, /x is "8388608".* from -8388608 to 8388607/],
  [`${TILES}/16/0/-129/height.png`, 400, /z is "-129".* from -128 to 127/],
  [`${TILES}/0/0/${'9'.repeat(30)}/height.png`, 400, /z is "9+"/],
  [`${TILES}/0/0/0/hieght.png`, 404, /did you mean "height.png"/],
  [`${TILES}/5/0/0/objects.json`, 400, /lod is 5.* from 0 to 4/],
  [`${TILES}/0/0/0/objects.json?kind=pin`, 400, /did you mean "pine"/],
  [`${HEIGHT}?mim=0`, 400, /mim is not a known parameter; did you mean "min"/],
  [`${HEIGHT}?min=low`, 400, /min is "low", but must be a number/],
  [`${HEIGHT}?min=nan`, 400, /min is "nan"/],
  [`${HEIGHT}?min`, 400, /min is ""/],
  [`${HEIGHT}?min=5&max=5`, 400, /max is 5, but must be above min/],
  [`${HEIGHT}?min=1&min=2`, 400, /min is given twice/],
  [`${TILES}/0/0/0/height.f32?min=0`, 400, /min is not a known parameter/],
  ['/healthz?verbose=1', 400, /verbose is not a known parameter/],
  [`${HEIGHT}%00.txt`, 400, /byte 0x00/],
  ['/v1/worlds/h%C3%BCgel:1', 400, /printable ASCII/],
  [`${HEIGHT}%2`, 400, /two hex digits/],
  [`/${'a'.repeat(8000)}`, 400, /URL has 8001 bytes/],
];

test('wrong URLs', async (t) => {
  const daemon = await serve(t);
  for (const [path, status, detail] of MISTAKES)
    await t.test(path.slice(0, 70), async () =>
      assertProblem(await request(daemon, path), status, detail),
    );
  await get(daemon, HEIGHT);
});

test('a wrong method is told the right ones', async (t) => {
  const reply = await request(await serve(t), HEIGHT, { method: 'DELETE' });
  assertProblem(reply, 405, /method is DELETE/);
  assert.equal(reply.headers.allow, 'GET, HEAD, OPTIONS');
});
