// Players with tokens of their own edit, undo, search and fetch blocks on one patch of ground, while
// the owner changes its recipe and ends their tokens. LOAD_SECONDS says for how long.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { run, temporaryFolder } from '../e2e/daemon.mjs';
import { plateau } from '../e2e/support/fixtures.mjs';
import { untilNothingIsInFlight } from '../e2e/support/metrics.mjs';
import {
  ask,
  exportOf,
  jsonOf,
  likeness,
  makeToken,
  makeWorld,
  raise,
  revisionOf,
  seededRandom,
  serveSaved,
  worldPath,
} from '../e2e/support/saved.mjs';

const SECONDS = Number(process.env.LOAD_SECONDS ?? 60);
const PLAYERS = 24;
const PAUSE_MS = 300; // So that the history stays short enough to replay under a sanitizer.

const recipeAt = (height) => ({
  ...plateau(height),
  range: [-100, 200],
  objects: [{ kind: 'hut', per_tile: [1, 2] }],
});

function anyEdit(random) {
  const place = () => [random(-60, 60), random(-60, 60)];
  const edits = [
    raise(...place(), random(-1, 1)),
    { brush: 'pad', center: place(), radius: 3, shoulder: 2 },
    { brush: 'path', points: [place(), place()], width: 2, shoulder: 1 },
    { brush: 'restore', center: [random(-60, 60), 0, random(-60, 60)], radius: 5 },
    { brush: 'place', kind: 'hut', position: place() },
    { brush: 'clear', center: place(), radius: 5 },
  ];
  return edits[Math.floor(random(0, edits.length))];
}

test('players and their owner write at once, and the world is what its history gives', async (t) => {
  const daemon = await serveSaved(t, { args: ['--threads', '4'] });
  await makeWorld(daemon, 'w', recipeAt(10));
  const end = Date.now() + SECONDS * 1000;
  const counts = {};
  const revisions = [];
  const tokens = [];

  /** Resolves to the body of a 200. Other statuses must be 503, or else `excused`. */
  async function attempt(method, path, body, token, excused = []) {
    const reply = await ask(daemon, method, worldPath('w', path), body, token && { authorization: `Bearer ${token}` });
    const name = `${method} W${path.split('?')[0]} ${reply.status}`;
    counts[name] = (counts[name] ?? 0) + 1;
    assert.ok([200, 503, ...excused].includes(reply.status), `${name}: ${reply.body}`);
    return reply.status === 200 ? reply.body : null;
  }

  async function revise(...args) {
    const body = await attempt(...args);
    return body && revisions[revisions.push(JSON.parse(body).revision) - 1];
  }

  const invite = async (k) => (tokens[k] = await makeToken(daemon, 'w', { author: `p${k}`, sees_seed: true }));

  // A token may end at any moment, which gives 401, and a new recipe makes a cursor give 410.
  async function play(k) {
    const random = seededRandom(k);
    do {
      const { token } = tokens[k];
      const { cursor } = jsonOf(await ask(daemon, 'GET', worldPath('w')));
      const revision = await revise('POST', '/edits', { edits: [anyEdit(random)] }, token, [401]);
      const pages = { cursor, held: [[0, 0, -1, -1, 0, 0]], wanted: [[2, 0, 0, 0]] };
      await attempt('POST', '/blocks', pages, token, [401, 410]);
      await attempt('GET', `/find?kind=object&name=hut&x=${k}&radius=40`, undefined, token, [401]);
      if (k % 8 === 0) await attempt('GET', `/route?from=-90,${k}&to=90,0&max_grade=1`, undefined, token, [401, 422]);
      if (revision && k % 2) await revise('POST', '/undo', { revisions: [revision] }, token, [401]);
      await sleep(random(0, 2 * PAUSE_MS));
    } while (Date.now() < end);
  }

  async function own() {
    for (let round = 0; Date.now() < end; round++) {
      await sleep(1000);
      await revise('PATCH', '', { recipe: recipeAt(11 + (round % 2)) });
      const k = round % PLAYERS;
      assert.equal((await ask(daemon, 'DELETE', worldPath('w', `/tokens/${tokens[k].id}`))).status, 204);
      await invite(k);
    }
  }

  for (let k = 0; k < PLAYERS; k++) await invite(k);
  await Promise.all([own(), ...tokens.map((_, k) => play(k))]);
  t.diagnostic(JSON.stringify(counts));

  const inOrder = Array.from({ length: await revisionOf(daemon, 'w') }, (_, i) => i + 1);
  assert.deepEqual(revisions.sort((a, b) => a - b), inOrder, 'each revision was acknowledged once');
  for (const name of ['POST W/edits', 'POST W/undo', 'POST W/blocks', 'GET W/find', 'GET W/route', 'PATCH W'])
    assert.ok(counts[`${name} 200`] > 0, `no ${name} succeeded`);

  const data = temporaryFolder();
  const imported = run(['import', 'w', '-', '--data', data], { input: await exportOf(daemon, 'w') });
  assert.equal(imported.status, 0, imported.stderr);
  assert.deepEqual(await likeness(daemon, 'w'), await likeness(await serveSaved(t, { data }), 'w'));
  await untilNothingIsInFlight(daemon);
  assert.doesNotMatch(daemon.log(), /warning/i);
});
