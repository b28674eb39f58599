// Making a world's tokens, and opening the world with one.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FLAT, TOKEN, makeWorld, raise, serveSaved, worldPath } from '../e2e/support/saved.mjs';
import { nextEvent, open } from './support/installed.mjs';

async function openHome(t) {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'home', FLAT);
  const url = daemon.url + worldPath('home');
  return { url, owner: await open(t, url, { token: TOKEN }) };
}

for (const [sees_seed, mode] of [
  [false, 'fetching'],
  [true, 'replica'],
])
  test(`a player edits in the mode ${mode}, until the token is deleted`, async (t) => {
    const { url, owner } = await openHome(t);
    const { token, ...info } = await owner.tokens.create({ author: 'ada', sees_seed });
    assert.deepEqual(await owner.tokens.list(), [info]);

    const player = await open(t, url, { token });
    assert.equal(player.mode, mode);
    await player.load({ x: 0, z: 0, radius: 10 });
    await player.edit([raise(0, 0, 2)]);
    assert.equal(player.height(0, 0), 12);

    const failure = nextEvent(player, 'error');
    await owner.tokens.delete(info.id);
    assert.equal((await failure).code, 'unauthorized');
    await assert.rejects(player.edit([raise(0, 0, 2)]), { message: /deleted or expired/ });
    assert.deepEqual(await owner.tokens.list(), []);
  });

test('each refusal has its code', async (t) => {
  const { url, owner } = await openHome(t);
  const terms = { author: 'ada', max_radius: 4, edits_per_minute: 1 };
  const { token } = await owner.tokens.create(terms);
  const player = await open(t, url, { token, retrySeconds: 0 });

  const wide = { ...raise(0, 0, 1), radius: 5 };
  await assert.rejects(player.edit([wide]), { code: 'forbidden', message: /max_radius/ });
  await assert.rejects(player.edit([raise(0, 0, 1)]), { code: 'unavailable', status: 429 });
  await assert.rejects(player.export(), { code: 'forbidden', message: /sees_seed/ });
  await assert.rejects(player.tokens.list(), { code: 'forbidden' });

  await assert.rejects(owner.tokens.create('ada'), { code: 'invalid' });
  await assert.rejects(owner.tokens.delete('..'), { code: 'invalid' });
  await assert.rejects(owner.tokens.delete('0'.repeat(16)), { code: 'not_found' });
  const offline = await open(t, 'hills:1');
  assert.throws(() => offline.tokens, { code: 'invalid', message: /saved world/ });
});
