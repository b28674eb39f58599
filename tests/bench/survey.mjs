// Times every product and query over many kinds of world, through HTTP and through `terraind get`,
// and ranks them by how far a cold answer is from the cost of only moving its bytes.
// Usage: node survey.mjs [PATTERN], where PATTERN picks cases by name. SEED picks other worlds.
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { Agent } from 'node:http';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { run, startDaemon, temporaryFolder } from '../e2e/daemon.mjs';
import { save, until } from '../e2e/support/fixtures.mjs';
import { get, getJson, request } from '../e2e/support/http.mjs';
import { readMetrics } from '../e2e/support/metrics.mjs';

const SEED = process.env.SEED ?? 'survey';
const PATTERN = new RegExp(process.argv[2] ?? '');
const REPEATS = 8;
const TILE_PRODUCTS = [
  ...['height.png', 'height.r16', 'height.f32', 'water.f32', 'normal.png', 'weights.png'],
  ...['color.png', 'mesh.glb', 'collider.glb', 'mesh.bin', 'objects.json', 'rivers.json'],
  ...['chunks.json', 'mesh.glb?holes=1', 'mesh.glb?error=0', 'mesh.glb?shading=flat'],
  ...['height.png?step=auto', 'mesh.glb?compression=meshopt', 'materials.png'],
];
const USUAL_PRODUCTS = ['height.png', 'color.png', 'mesh.glb', 'objects.json'];

const agent = new Agent({ keepAlive: true });
const headers = { authorization: 'Bearer survey' };
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const recipes = temporaryFolder();

function writeRecipes() {
  const alpine = JSON.parse(run(['get', '/v1/recipes/alpine']).stdout);
  save(recipes, 'smallest.json', { ...alpine, tile_size: 16 });
  save(recipes, 'largest.json', { ...alpine, tile_size: 512 });
  const map = `/v1/worlds/alpine:${SEED}/region/height.png?lod=4&width=2049&height=2049`;
  writeFileSync(join(recipes, 'map.png'), run(['get', map]).stdout);
  const layers = [{ type: 'image', image: 'map.png', pixel_size: 16, max: 4800 }, { type: 'erosion' }];
  save(recipes, 'image.json', { ...alpine, layers });
}

async function makeEditedWorld(daemon) {
  const send = (method, path, body) =>
    get(daemon, `/v1/worlds/edited${path}`, { method, headers, body: JSON.stringify(body) });
  const body = JSON.stringify({ recipe: 'hills', seed: SEED });
  await request(daemon, '/v1/worlds/edited', { method: 'PUT', headers, body });
  for (let batch = 0; batch < 10; batch++)
    await send('POST', '/edits', {
      edits: times(1000, (i) => ({
        ...(i % 4 ? { brush: 'sculpt', strength: (i % 3) - 0.9 } : { brush: 'paint', material: 2 }),
        center: [((batch * 1000 + i) * 37) % 2304, 0, (i * 101) % 512],
        radius: 8,
      })),
    });
}

/** A case is a name, and a function from 0, 1, 2... to requests that differ. */
async function listCases(daemon) {
  const { recipes: known } = await getJson(daemon, '/v1/recipes');
  const cases = [];

  for (const name of [...known.map((recipe) => recipe.name), 'edited']) {
    const base = `/v1/worlds/${name === 'edited' ? name : `${name}:${SEED}`}`;
    const world = await getJson(daemon, base);
    const [x, y, z] = name === 'edited' ? [0, 20, 0] : world.spawn;
    const side = world.tile_size * world.spacing;
    const add = (what, path, body) => cases.push({ name: `${name} ${what}`, base, path, body });
    const tiles = (lod, product, east = x) =>
      add(`${product} lod ${lod}${east === x ? '' : ' far'}`, (i) => {
        const [column, row] = [east, z].map((metres) => Math.floor(metres / side / 2 ** lod));
        return `/tiles/${lod}/${column + i}/${row}/${product}`;
      });

    const thorough = ['alpine', 'caverns', 'earth', 'edited'].includes(name);
    for (const product of thorough ? TILE_PRODUCTS : USUAL_PRODUCTS) tiles(0, product);
    for (const product of USUAL_PRODUCTS) tiles(4, product);
    tiles(0, 'height.png', 1e9);
    for (let lod = 1; lod <= 16; lod++)
      if (lod !== 4 && (name === 'alpine' || lod % 8 === 0)) tiles(lod, 'height.png');
    if (!thorough) continue;

    const chunk = (i) => [x + 32 * i, y, z].map((metres) => Math.floor(metres / 32)).join('/');
    for (const product of ['mesh.glb', 'collider.glb', 'density.f32'])
      add(`chunk ${product}`, (i) => `/chunks/0/${chunk(i)}/${product}`);
    for (const layer of ['terrarium', 'color'])
      add(`map ${layer}`, (i) => `/map/${layer}/15/${16384 + i}/16384.png`);
    add('point', (i) => `/point?x=${x + i}&z=${z}`);

    for (const scale of [1, 10]) {
      const width = Math.round(513 * Math.sqrt(scale));
      const around = (i, k) => [x + ((k * 7.3 + i) % 900), z + ((k * 3.1) % 700)];
      const ray = ([east, south]) => ({ origin: [east, y + 60, south], direction: [1, -0.4, 0.5], max_distance: 300 });
      add(`region ${width}`, (i) => `/region/height.png?x=${i * width}&width=${width}&height=${width}`);
      add(`${1000 * scale} points`, () => '/points', (i) => ({ points: times(1000 * scale, (k) => around(i, k)) }));
      add(`${10 * scale} rays`, () => '/raycasts', (i) => ({ rays: times(10 * scale, (k) => ray(around(i, k))) }));
    }
  }
  return cases.filter((c) => PATTERN.test(c.name));
}

function cpuMicroseconds(pid) {
  const nanoseconds = (task) => parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8'));
  return readdirSync(`/proc/${pid}/task`).reduce((sum, task) => sum + nanoseconds(task), 0) / 1e3;
}

function ask(daemon, c, i) {
  const post = c.body && { method: 'POST', body: JSON.stringify(c.body(i)) };
  return get(daemon, c.base + c.path(i), { agent, ...post });
}

/** The server's CPU for each request of a case, and the size of its reply. */
async function measure(daemon, c) {
  const before = cpuMicroseconds(daemon.pid);
  let bytes = 0;
  for (let i = 0; i < REPEATS; i++) bytes += (await ask(daemon, c, i)).body.length;
  return { us: (cpuMicroseconds(daemon.pid) - before) / REPEATS, kB: bytes / REPEATS / 1e3 };
}

function measureCommand(c, data) {
  const start = performance.now();
  run(['get', c.base + c.path(0), '--recipes', recipes, '--data', data]);
  return (performance.now() - start) * 1e3;
}

async function measureThroughput(threads) {
  const daemon = await startDaemon({ args: ['--threads', `${threads}`, '--cache-size', '0'] });
  const start = performance.now();
  const fetchRow = async (z) => {
    for (let x = 0; x < 40; x++)
      await get(daemon, `/v1/worlds/alpine:${SEED}/tiles/0/${x}/${z}/mesh.glb`, { agent });
  };
  await Promise.all(times(2 * availableParallelism(), fetchRow));
  const perSecond = (80e3 * availableParallelism()) / (performance.now() - start);
  console.log(`--threads ${threads}: ${perSecond.toFixed(0)} cold alpine mesh.glb a second`);
  await daemon.stop();
}

writeRecipes();
const options = { args: ['--recipes', recipes], env: { TERRAIND_TOKEN: 'survey' } };
const first = await startDaemon(options);
await makeEditedWorld(first);
const cases = await listCases(first);

for (const c of cases) {
  c.cold = await measure(first, c);
  c.again = await measure(first, c);
  c.command = c.body ? NaN : measureCommand(c, first.data);
}
await until(async () => (await readMetrics(first)).queued_jobs === 0);
await first.stop();

const second = await startDaemon({ ...options, data: first.data });
for (const c of cases) {
  await get(second, c.base); // Compiles the recipe, which is no part of a hit.
  c.restarted = await measure(second, c);
}
await second.stop();

// What moving bytes costs: the cheapest hit, and the best rate of any.
const floor = Math.min(...cases.map((c) => c.again.us));
const perKB = Math.min(...cases.map((c) => c.restarted.us / c.cold.kB));
for (const c of cases) c.distance = c.cold.us / (floor + perKB * c.cold.kB);

const row = (name, ...cells) => name.padEnd(40) + cells.map((cell) => `${cell}`.padStart(10)).join('');
console.log("The server's CPU in µs for a request; `get` is a whole process, in wall time.");
console.log(row('case', 'kB', 'cold', 'SQLite', 'memory', 'get', 'cold/bytes'));
for (const c of cases.sort((a, b) => b.distance - a.distance)) {
  const figures = [c.cold.kB, c.cold.us, c.restarted.us, c.again.us, c.command, c.distance];
  console.log(row(c.name, ...figures.map((n) => (Number.isNaN(n) ? '' : n.toFixed(0)))));
}
for (const threads of new Set([1, availableParallelism()])) await measureThroughput(threads);
agent.destroy();
