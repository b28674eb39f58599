// `terraind bake` as a command: its folder, its refusals, its memory, and saved worlds.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { BINARY, launch, run, temporaryFolder } from './daemon.mjs';
import { LIFTED, bake, floatsOf, objectsUnder, readBake, regionOf } from './support/bake.mjs';
import { save, serve, until } from './support/fixtures.mjs';
import { serveGated, stopAt } from './support/gates.mjs';
import { getJson } from './support/http.mjs';
import { assertNear } from './support/tiles.mjs';
import { FLAT, edit, makeEditedWorld, makeWorld, raise, serveSaved, undo } from './support/saved.mjs';

const TOOLS = ['unreal', 'unity', 'godot', 'blender', 'gis'];
const contents = (folder) => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]);

test('by default it bakes a kilometre around the spawn, into a folder named after the world', async (t) => {
  const cwd = temporaryFolder();
  const { status, stdout, stderr } = run(['bake', 'lowpoly:3', '--for', 'gis'], { cwd });
  assert.equal(status, 0, stderr);
  assert.deepEqual(readdirSync(cwd), ['lowpoly-3-gis']);
  const made = readBake(join(cwd, 'lowpoly-3-gis'));
  assert.ok(`${stdout}`.startsWith(made.notes));
  assert.match(stderr, /^100% {2}(\d+) of \1 pieces\n$/m);

  const { spawn } = await getJson(await serve(t), '/v1/worlds/lowpoly:3');
  assert.equal(made.east - made.west, 1000);
  assert.ok(Math.hypot(made.west + 500 - spawn[0], made.north + 500 - spawn[2]) < 4);
  mkdirSync(join(cwd, 'usual'));
  assert.equal(statSync(made.folder).mode, statSync(join(cwd, 'usual')).mode);
});

test('the files do not depend on the number of threads, and the bar ends full', async (t) => {
  const daemon = await serve(t, { recipes: { lifted: LIFTED } });
  for (const tool of TOOLS) {
    const [one, many] = ['1', '5'].map((threads) =>
      bake(daemon, 'lifted:2', tool, '--at', '0,0', '--size', '600', '--threads', threads),
    );
    assert.deepEqual(contents(one.folder), contents(many.folder));
    assert.match(many.stderr, /100% {2}(\d+) of \1 pieces\n$/);
  }
});

test('what cannot be baked is refused with its cause, and nothing is written', () => {
  const cwd = temporaryFolder();
  for (const [args, message] of [
    ['hills:1', /--for unreal, unity, godot, blender or gis/],
    ['hills:1 --for maya', /maya/],
    ['hills:1 --for gis --at 5', /--at/],
    ['hills:1 --for gis --size 0', /--size/],
    ['nowhere --for gis', /no saved world "nowhere"/],
    ['hills:1 --for unreal --size 8200 --lod 0', /at most 8129 samples a side, which at lod 0 span 8128 m/],
    ['hills:1 --for unity --size 1e12', /at lod 16/],
    ['hills:1 --for gis --size 40000', /at most 32768; lower --size or --lod, or give --no-objects/],
    ['hills:1 --for unity --at 2147483600,0', /world's end/],
    ['hills:1 --for gis --at 0,3e7', /Web Mercator/],
    ['hills:1 --for gis -o no/such', /cannot write no\/such: No such file/],
  ]) {
    const { status, stderr } = run(['bake', ...args.split(' ')], { cwd });
    assert.notEqual(status, 0);
    assert.match(stderr, message);
    assert.deepEqual(readdirSync(cwd), []);
  }
});

test('a file that cannot be written fails the bake, and leaves nothing', () => {
  const cwd = temporaryFolder();
  for (const tool of TOOLS)
    for (const blocks of [1, 400]) {
      const script = `ulimit -f ${blocks} && exec "$0" bake hills:1 --for ${tool} --at 0,0 --size 600`;
      const { status, stderr } = spawnSync('sh', ['-c', script, BINARY], { cwd });
      assert.equal(status, 1);
      assert.match(`${stderr}`, /cannot write .*: File too large/);
      assert.deepEqual(readdirSync(cwd), []);
    }
});

/** Starts a bake of a saved world into `parent`/level, and holds it while it reads the edits. */
async function holdBake(daemon, parent) {
  const flags = ['--for', 'godot', '--at', '0,0', '--size', '1', '--threads', '3', '--data', daemon.data];
  let child;
  let stderr = '';
  const release = await stopAt(daemon, 'before FROM blocks', async () => {
    child = launch(['bake', 'home', '-o', join(parent, 'level'), ...flags], daemon.gatedEnv);
    child.stderr.on('data', (text) => (stderr += text));
    const [status] = await once(child, 'close');
    return { status, stderr };
  });
  return { child, release };
}

async function serveHome(t) {
  const daemon = await serveGated(t);
  return { daemon, revision: await makeEditedWorld(daemon, 'home'), parent: temporaryFolder() };
}

test('a saved world is baked at one revision, while its server takes edits', async (t) => {
  const { daemon, revision, parent } = await serveHome(t);
  const square = { lod: 0, spacing: 2, side: 512, west: -512, north: -512, east: 510, south: 510 };
  const heights = await regionOf(daemon, 'home', square, 'height.f32');
  const objects = await objectsUnder(daemon, 'home', square);

  const { release } = await holdBake(daemon, parent);
  const [doomed] = [...objects.keys()].slice(-1);
  await edit(daemon, 'home', raise(-500, -500, 9), raise(500, 500, 9), { brush: 'remove', object: doomed });
  assert.equal((await release()).status, 0);

  const made = readBake(join(parent, 'level'));
  assert.match(made.notes, new RegExp(`^home at revision ${revision},`));
  assert.deepEqual(floatsOf(made.read('height.f32')), floatsOf(heights));
  assert.deepEqual(made.list('objects').map((o) => o.id).sort(), [...objects.keys()].sort());

  const later = bake(daemon, 'home', 'godot', '--at', '0,0', '--size', '1');
  assert.ok(!later.read('height.f32').equals(heights));
  assert.ok(!later.list('objects').some((o) => o.id === doomed));
});

test('the roads and pads that brushes have built are listed, unless they were undone', async (t) => {
  const daemon = await serveSaved(t);
  await makeWorld(daemon, 'home', FLAT);
  const road = (name, z) => ({ brush: 'path', name, points: [[-40, 12, z], [200, 36, z]], width: 6, material: '1' });
  await edit(daemon, 'home', road('kept', 20), { brush: 'pad', center: [10, 15, -30], radius: 8 });
  await undo(daemon, 'home', (await edit(daemon, 'home', road('undone', 50))).revision);

  const made = bake(daemon, 'home', 'unity', '--at', '0,0', '--size', '128');
  const [{ name, width, material, points }, ...others] = made.list('roads');
  const { materials } = await getJson(daemon, '/v1/worlds/home');
  assert.deepEqual([name, width, material, others], ['kept', 6, materials[1].name, []]);
  assertNear([points[0], points.at(-1)].flatMap(Object.values), [-40, 12, -20, 64, 22.4, -20], 0.05);
  assertNear(Object.values(made.list('pads')[0].position), [10, 15, 30], 0.01);
});

test('it replaces nothing, even what appears while it runs', async (t) => {
  const { daemon, parent } = await serveHome(t);
  const folder = join(parent, 'level');
  const { release } = await holdBake(daemon, parent);
  mkdirSync(folder);
  save(folder, 'color.png', 'mine');

  for (const { status, stderr } of [await release(), run(['bake', 'hills:1', '--for', 'unity', '-o', folder])]) {
    assert.equal(status, 1);
    assert.match(stderr, /level exists, and a bake replaces nothing/);
  }
  assert.deepEqual(readdirSync(parent), ['level']);
  assert.deepEqual(contents(folder), [['color.png', Buffer.from('mine')]]);
});

test('an interrupted bake leaves nothing, and the next one clears up after a killed one', async (t) => {
  const { daemon, parent } = await serveHome(t);
  const interrupted = await holdBake(daemon, parent);
  interrupted.child.kill('SIGINT');
  assert.match((await interrupted.release()).stderr, /interrupted, so .*level was not written/);
  assert.deepEqual(readdirSync(parent), []);

  const bakeBeside = (name) => run(['bake', 'lowpoly:1', '--for', 'gis', '--size', '9', '-o', join(parent, name)]);
  const killed = await holdBake(daemon, parent);
  const [hidden] = readdirSync(parent);
  bakeBeside('a');
  assert.deepEqual(readdirSync(parent), [hidden, 'a']);
  killed.child.kill('SIGKILL');
  await killed.release();
  bakeBeside('b');
  assert.deepEqual(readdirSync(parent), ['a', 'b']);
});

const skip = /sanitized/.test(BINARY) && 'a sanitizer multiplies the memory';

test('8 km at 1 m stays within 512 MB, with many materials and threads', { skip }, async () => {
  const folder = join(temporaryFolder(), 'level');
  const child = launch(['bake', 'earth:7', '--for', 'blender', '--size', '8000', '--threads', '64', '-o', folder]);
  child.stderr.resume();
  let [peakKb, threads] = [0, 0];
  await until(() => {
    if (child.exitCode !== null || child.signalCode) return true;
    const status = readFileSync(`/proc/${child.pid}/status`, 'utf8');
    peakKb = Math.max(peakKb, /VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0);
    threads = Math.max(threads, /Threads:\s*(\d+)/.exec(status)[1]);
  }, 300_000);
  assert.equal(child.exitCode, 0);
  assert.equal(readBake(folder).spacing, 1);
  assert.ok(peakKb > 20_000 && peakKb < 500_000, `${peakKb} kB`);
  assert.ok(threads >= 16, `${threads} threads`);
});
