// Saved worlds in SQLite and in PostgreSQL, in turns. CPU time includes the database's.
import { execFile } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { Agent } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { startDaemon } from '../e2e/daemon.mjs';
import { get, getJson } from '../e2e/support/http.mjs';
import { Postgresql } from '../e2e/support/postgresql.mjs';
import { AUTHORIZED, TOKEN, edit, makeWorld, seededRandom, worldPath } from '../e2e/support/saved.mjs';

const ROUNDS = 3;
const agent = new Agent({ keepAlive: true });
const server = new Postgresql({ fsync: true });
const url = server.createDatabase();
const start = (args) => startDaemon({ args: ['--cache-size', '0', ...args], env: { TERRAIND_TOKEN: TOKEN } });
const [sqlite, first, second] = await Promise.all([[], ['--database', url], ['--database', url]].map(start));
const stores = [
  { node: sqlite, other: sqlite, pids: () => [sqlite.pid] },
  { node: first, other: second, pids: () => [first.pid, ...server.pids] },
];

function cpuMicroseconds(pids) {
  const tasks = pids.flatMap((pid) => readdirSync(`/proc/${pid}/task`).map((task) => `/proc/${pid}/task/${task}`));
  return tasks.reduce((sum, task) => sum + parseInt(readFileSync(`${task}/schedstat`, 'utf8')), 0) / 1e3;
}

/** `work` resolves to how many requests it made. */
async function cpuEach(store, work) {
  const before = cpuMicroseconds(store.pids());
  const count = await work();
  return (cpuMicroseconds(store.pids()) - before) / count;
}

async function row(name, measure, best = Math.min) {
  const figures = [[], []];
  for (let round = 0; round < ROUNDS; round++)
    for (const [k, store] of stores.entries()) figures[k].push(await measure(store, round));
  const [a, b] = figures.map((each) => best(...each));
  console.log(name.padEnd(64) + [a, b].map((n) => n.toFixed(1).padStart(12)).join('') + (b / a).toFixed(2).padStart(8));
}

const random = seededRandom('stores');
const stroke = () => ({ brush: 'sculpt', center: [random(0, 2048), 0, random(0, 256)], radius: 8, strength: random(-1, 1) });

async function editForASecond({ node }, names) {
  let count = 0;
  const end = performance.now() + 1000;
  const post = (name) => get(node, worldPath(name, '/edits'), { agent, method: 'POST', headers: AUTHORIZED, body: JSON.stringify({ edits: [stroke()] }) });
  await Promise.all(names.map(async (name) => {
    for (; performance.now() < end; count++) await post(name);
  }));
  return count;
}

async function hit({ node }, product) {
  const path = worldPath('w0', `/tiles/0/0/0/${product}`);
  await get(node, path);
  const { stdout } = await promisify(execFile)('wrk', ['-t1', '-c64', '-d1s', node.url + path]);
  if (/Non-2xx/.test(stdout)) throw new Error(stdout);
  return Number(/(\d+) requests in/.exec(stdout)[1]);
}

async function slowestWake({ node, other }) {
  let slowest = 0;
  for (let k = 0; k < 20; k++) {
    const { cursor } = await getJson(other, worldPath('w1'));
    const poll = get(other, worldPath('w1', `/changes?wait=9&cursor=${cursor}`), { agent });
    await sleep(random(5, 45));
    await edit(node, 'w1', stroke());
    const edited = performance.now();
    await poll;
    slowest = Math.max(slowest, performance.now() - edited);
  }
  return slowest;
}

const worlds = Array.from({ length: 8 }, (_, k) => `w${k}`);
for (const { node } of stores) for (const name of worlds) await makeWorld(node, name, 'hills');

console.log(`${''.padEnd(64)}${'SQLite'.padStart(12)}${'PostgreSQL'.padStart(12)}${'ratio'.padStart(8)}`);
await row('edits a second, to one world from 8 connections', (s) => editForASecond(s, Array(8).fill('w0')), Math.max);
await row('edits a second, to 8 worlds', (s) => editForASecond(s, worlds), Math.max);
await row('an edit, in µs of CPU', (s) => cpuEach(s, () => editForASecond(s, worlds)));
await row('a cold height.png that is edited all over, in µs of CPU', (s, round) =>
  cpuEach(s, async () => {
    for (let k = 0; k < 80; k++)
      await get(s.node, worldPath('w0', `/tiles/0/${k % 8}/0/height.png?min=-${500 + 80 * round + k}`), { agent });
    return 80;
  }),
);
for (const product of ['height.png', 'rivers.json'])
  await row(`a cached ${product} at 64 connections, in µs of CPU`, (s) => cpuEach(s, () => hit(s, product)));
await row("the slowest wake of another node's long poll, in ms", slowestWake, Math.max);

agent.destroy();
await Promise.all([sqlite, first, second].map((node) => node.stop()));
