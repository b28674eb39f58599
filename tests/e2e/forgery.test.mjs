// What a client sends stays text, and never reaches another client.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { serve } from './support/fixtures.mjs';
import { get, getJson, post, request } from './support/http.mjs';

const WORLD = '/v1/worlds/rugged:1';
const MARKUP = '"\\</script><b>';

test('a forged Host is in no reply that a cache may keep, and in none to anyone else', async (t) => {
  const daemon = await serve(t);
  const headers = { host: 'forged.invalid', 'x-forwarded-host': 'forged.invalid' };
  const inWorld = ['', '/map/color.json', '/3d/tileset.json', '/3d/4/0/0.json'];
  const isForged = (reply) => `${JSON.stringify(reply.headers)}${reply.body}`.includes('forged');

  for (const path of [
    '/',
    '/openapi.json',
    '/v1/recipes',
    ...inWorld.map((rest) => WORLD + rest),
  ]) {
    const first = await get(daemon, path, { headers });
    if (isForged(first)) assert.equal(first.headers['cache-control'], 'no-store', path);
    assert.ok(!isForged(await get(daemon, path)), path);
  }
});

test("a refusal quotes a client's text as JSON, and never in a header", async (t) => {
  const daemon = await serve(t);
  const encoded = encodeURIComponent(MARKUP);
  const replies = [
    await request(daemon, `/v1/worlds/rugged:${encoded}`),
    await request(daemon, `${WORLD}/tiles/0/0/0/${encoded}`),
    await request(daemon, `${WORLD}?${encoded}=1`),
    await post(daemon, `${WORLD}/points`, { [`${MARKUP}\r\nX-Forged: 1`]: 1 }),
  ];
  for (const { headers, body } of replies) {
    assert.equal(headers['content-type'], 'application/problem+json');
    assert.ok(JSON.parse(body).detail.includes(MARKUP), `${body}`);
    assert.doesNotMatch(JSON.stringify(headers), /script|forged/i);
  }
});

test("a recipe's description comes back as it was written", async (t) => {
  const description = `${MARKUP}\n\u001b\u2028 Ærø 🏔`;
  const daemon = await serve(t, { recipes: { odd: { description } } });
  const { recipes } = await getJson(daemon, '/v1/recipes');
  assert.equal(recipes.find(({ name }) => name === 'odd').description, description);
  assert.equal((await getJson(daemon, '/v1/worlds/odd:1')).recipe.description, description);
});
