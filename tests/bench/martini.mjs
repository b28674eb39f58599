// One round of martini for mesh.c: the heights are in heights.f32, and its triangles go to corners.u32.
import { readFileSync, writeFileSync } from 'node:fs';
import Martini from '@mapbox/martini';

const BATCHES = 20; // The first few are for the compiler to warm up.
const RUNS = 5;

const error = Number(process.argv[2]);
const heights = new Float32Array(new Uint8Array(readFileSync('heights.f32')).buffer);
const side = Math.sqrt(heights.length);
const martini = new Martini(side);

let mesh;
let bestUs = Infinity;
for (let batch = 0; batch < BATCHES; batch++) {
  const start = process.cpuUsage();
  for (let run = 0; run < RUNS; run++) mesh = martini.createTile(heights).getMesh(error);
  const { user, system } = process.cpuUsage(start);
  bestUs = Math.min(bestUs, (user + system) / RUNS);
}

const { vertices, triangles } = mesh;
writeFileSync(
  'corners.u32',
  triangles.map((vertex) => vertices[2 * vertex + 1] * side + vertices[2 * vertex]),
);
console.log(`microseconds=${Math.round(bestUs)}`);
