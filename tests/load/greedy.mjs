// One greedy client, in a process of its own: 200 connections that send the heaviest requests that
// need no token, one after another. Usage: greedy.mjs URL KIND SECONDS. Prints its statuses.
import http from 'node:http';

const [url, kind, seconds] = process.argv.slice(2);
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

const POINTS = JSON.stringify({ points: times(100_000, (i) => [(i % 316) * 70, Math.floor(i / 316) * 70]) });
const skimming = (i) => ({ origin: [0, 2500, i * 999], direction: [1, 0, 0.3], max_distance: 1e5 });
const RAYS = JSON.stringify({ rays: times(10_000, skimming) });
const FEW_RAYS = JSON.stringify({ rays: times(80, skimming) });

const KINDS = {
  points: (k) => [`alpine:${k}/points`, POINTS],
  rays: (k) => [`alpine:${k}/raycasts`, k % 2 ? RAYS : FEW_RAYS],
  regions: (k) => [`alpine:${k}/region/color.png?width=8193&height=8193&lod=${k % 8}`],
  meshes: (k) => [`alpine:${k}/tiles/0/0/0/mesh.glb?error=0&shading=flat&tangents=1${k % 2 ? '&compression=meshopt' : ''}`],
  places: (k) => [`alpine:${k}/tiles/7/0/0/height.png`],
  finds: (k) => [`earth:${k}/find?kind=${['flat', 'peak', 'lake'][k % 3]}&radius=100000&count=100`],
  routes: (k) => [`peaks:${k}/route?from=0,0&to=35000,35000&max_grade=0.03`],
  saved: (k) => (k % 2 ? ['saved/points', POINTS] : ['saved/region/color.png?width=8193&height=8193']),
};
const kinds = kind === 'all' ? Object.values(KINDS) : [KINDS[kind]];

const counts = {};
let serial = 1000;

async function keepAsking(connection) {
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  for (;;) {
    const [path, body] = kinds[connection % kinds.length](serial++);
    const options = { agent, method: body ? 'POST' : 'GET', headers: { 'accept-encoding': 'gzip' } };
    const outcome = await new Promise((resolve) => {
      const sent = http.request(`${url}/v1/worlds/${path}`, options, (reply) => {
        reply.resume().on('close', () => resolve(reply.complete ? reply.statusCode : 'cut'));
      });
      sent.on('error', () => resolve('cut')).end(body);
    });
    counts[outcome] = (counts[outcome] ?? 0) + 1;
  }
}

times(200, keepAsking);
setTimeout(() => {
  console.log(JSON.stringify(counts));
  process.exit(0);
}, seconds * 1000);
