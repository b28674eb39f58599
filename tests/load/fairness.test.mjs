// Players who read the very tiles that are being edited, beside a greedy client. GREEDY picks its
// kind of request, LOAD_SECONDS says for how long, and MEMORY_MB gives the server a container's
// limit. Times and memory are reported, and not checked.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { Agent } from 'node:http';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { plateau } from '../e2e/support/fixtures.mjs';
import { get, request } from '../e2e/support/http.mjs';
import { untilNothingIsInFlight } from '../e2e/support/metrics.mjs';
import { inContainer } from '../e2e/support/mounts.mjs';
import { edit, jsonOf, makeWorld, raise, serveSaved, worldPath } from '../e2e/support/saved.mjs';
import { tilePath } from '../e2e/support/tiles.mjs';

const SECONDS = Number(process.env.LOAD_SECONDS ?? 60);
const MEMORY_MB = Number(process.env.MEMORY_MB);
const GREEDY = fileURLToPath(new URL('greedy.mjs', import.meta.url));
const STEP_M = 1 / 64;

test('beside a greedy client, no tile is stale and no hit fails', async (t) => {
  const daemon = await serveSaved(t, {
    args: ['--queue-timeout', '30'], // A sanitizer makes it ten times slower.
    command: MEMORY_MB ? inContainer(2, MEMORY_MB * 1e6) : undefined,
  });
  await makeWorld(daemon, 'saved', { ...plateau(0), tile_size: 128, range: [-100, 2000] });
  const cached = tilePath('hills:1', [0, 0, 0], 'height.png');
  await get(daemon, cached);

  const end = Date.now() + SECONDS * 1000;
  const slowest = { hit: 0, cold: 0, edit: 0, edited: 0 };
  const counts = { ...slowest };
  async function timed(what, ask) {
    const start = performance.now();
    const reply = await ask();
    slowest[what] = Math.max(slowest[what], Math.round(performance.now() - start));
    counts[what]++;
    return reply;
  }

  /** Runs one step after another, each on the same connection. */
  async function repeat(pauseMs, step) {
    const agent = new Agent({ keepAlive: true, maxSockets: 1 });
    for (let k = 0; Date.now() < end; await sleep(pauseMs)) await step(agent, k++);
    agent.destroy();
  }

  // Each batch lifts the ground by one step, so a tile's height tells which revision it is of.
  let newest = 0;
  const shown = (revision) => (newest = Math.max(newest, revision));
  const stroke = { ...raise(0, 0, STEP_M), radius: 200 };

  function follow() {
    let query = '';
    return repeat(0, async (agent) => {
      const page = jsonOf(await request(daemon, worldPath('saved', `/changes${query}`), { agent }));
      query = `?cursor=${page.cursor}`;
      shown(page.changes.at(-1)?.revision ?? 0);
    });
  }

  function watch(x) {
    let held = { etag: '""' };
    return repeat(2, async (agent) => {
      const least = newest;
      const options = { agent, headers: { 'if-none-match': held.etag } };
      const path = tilePath('saved', [0, x, 0], 'height.f32');
      const { status, headers, body } = await timed('edited', () => request(daemon, path, options));
      assert.ok(status === 200 || status === 304, `${status}: ${body}`);
      if (status === 200) held = { etag: headers.etag, revision: body.readFloatLE() / STEP_M };
      assert.ok(held.revision >= least, `revision ${held.revision} after ${least}`);
      assert.equal(Number(headers['x-revision']), held.revision);
      shown(held.revision);
    });
  }

  const greedyArguments = [GREEDY, daemon.url, process.env.GREEDY ?? 'all', `${SECONDS}`];
  const [greedy] = await Promise.all([
    promisify(execFile)(process.execPath, greedyArguments),
    repeat(20, async () => shown((await timed('edit', () => edit(daemon, 'saved', stroke))).revision)),
    repeat(10, (agent) => timed('hit', () => get(daemon, cached, { agent }))),
    repeat(50, (agent, x) =>
      timed('cold', () => get(daemon, tilePath('alpine:1', [0, x, 0], 'height.png'), { agent })),
    ),
    follow(),
    ...[-1, 0, 0, 1].map(watch),
  ]);

  const peak = /VmHWM:\s*(.*)/.exec(readFileSync(`/proc/${daemon.pid}/status`, 'utf8'))[1];
  t.diagnostic(`replies ${JSON.stringify(counts)}, slowest in ms ${JSON.stringify(slowest)}`);
  t.diagnostic(`the greedy client got ${greedy.stdout.trim()}; memory reached ${peak}`);
  assert.ok(Object.values(counts).every((count) => count > 0));
  await untilNothingIsInFlight(daemon);
  assert.doesNotMatch(daemon.log(), /warning/i);
});
