// A model for each kind of object, made in code. The unit is the object's footprint radius, and
// every model reaches below the ground, so that it does not hover on a slope.
import {
  add, cross, direction, dot, linearColor, mix, normalize, randomStream, scale,
} from '../math.js';
import { Leaf } from './foliage.js';
import { MeshBuilder, VERTEX_FLOATS } from './mesh-builder.js';

/** @typedef {import('../math.js').Vec3} Vec3 */
/** @typedef {(mesh: MeshBuilder, random: () => number) => void} Shape */
/**
 * @typedef {object} Model
 * @property {Float32Array} vertices
 * @property {Uint16Array} indices
 * @property {number} middle Half its height.
 * @property {number} halfSize The radius around its middle that holds it all.
 * @property {number} crown Its crown's radius; 0 for what does not make woods.
 */

/** @type {(count: number, point: (along: number) => Vec3) => Vec3[]} */
const curve = (count, point) => Array.from({ length: count }, (_, i) => point(i / (count - 1)));

/** @param {() => number} random */
const anyDirection = (random) =>
  direction(360 * random(), (Math.asin(2 * random() - 1) * 180) / Math.PI);

/**
 * @param {{height: number, bare: number, width: number, droop: number, taper: number,
 *   tiers: number, needles: string, bark: string}} tree `bare` is the trunk below the branches.
 * @returns {Shape}
 */
const conifer = ({ height, bare, width, droop, taper, tiers, needles, bark }) => (mesh, random) => {
  const trunk = curve(4, (t) => [0, mix(-0.8, 0.96 * height, t), 0]);
  mesh.tube(trunk, (t) => mix(0.15, 0.01, t), () => linearColor(bark));
  for (let tier = 0; tier < tiers; tier++) {
    const up = tier / (tiers - 1);
    const branches = Math.round(mix(8, 5, up));
    for (let branch = 0; branch < branches; branch++) {
      const y = mix(bare, height - 0.45, up) + 0.3 * (random() - 0.5);
      const reach = (0.28 + width * (1 - up) ** taper) * mix(0.75, 1.1, random());
      const heading = (360 * (branch + 0.7 * random())) / branches + 137 * tier;
      const out = scale(direction(heading, 0), reach);
      const sag = reach * (droop * (1 - 0.6 * up) - 1.2 * up ** 6);
      const path = curve(3, (t) => [out[0] * t, y - sag * t * (1.4 - 0.6 * t), out[2] * t]);
      const across = scale(direction(heading + 90, 90 * (random() - 0.5)), 0.12 + 0.4 * reach);
      const color = scale(linearColor(needles), mix(0.8, 1.2, random()));
      mesh.spray(path, across,
        { leaf: Leaf.NEEDLES, color, center: [0, y - sag, 0], radius: reach });
    }
  }
};

/**
 * @param {{middle: number, width: number, depth: number, trunk: number, limbs: number,
 *   leaves: string, bark: string, marks?: string}} tree The crown is an ellipsoid about `middle`.
 * @returns {Shape}
 */
const broadleaf = ({ middle, width, depth, trunk, limbs, leaves, bark, marks = bark }) =>
  (mesh, random) => {
    const barkColor = () => linearColor(random() < 0.22 ? marks : bark);
    /** @type {(y: number) => Vec3} */
    const stem = (y) => [0.07 * Math.sin(1.3 * y), y, 0.05 * Math.sin(2 * y)];
    const top = middle + 0.5 * depth;
    mesh.tube(curve(10, (t) => stem(mix(-0.8, top, t))), (t) => trunk * (1.15 - t), barkColor);
    /** @type {Vec3} */
    const center = [0, middle, 0];
    for (let limb = 0; limb < limbs; limb++) {
      const rise = mix(-0.6, 1, (limb + 0.5) / limbs);
      const [x, , z] = scale(direction(137.5 * limb, 0), Math.sqrt(1 - rise * rise));
      const tip = add(center, scale([x * width, rise * depth, z * width], mix(0.6, 0.9, random())));
      const fork = Math.max(Math.min(tip[1] - 0.8 * width, top), 0);
      const path = curve(3, (t) => add(scale(stem(fork), 1 - t), scale(tip, t)));
      mesh.tube(path, (t) => trunk * mix(0.4, 0.08, t), barkColor, 3);
      const color = scale(linearColor(leaves), mix(0.8, 1.2, random()));
      for (let card = 0; card < 7; card++) {
        const at = add(tip, scale(anyDirection(random), 0.25 * width));
        const along = scale(anyDirection(random), 0.42 * width);
        const across = scale(normalize(cross(along, anyDirection(random))), 0.42 * width);
        const crown = { leaf: Leaf.BROAD, color, center, radius: Math.max(width, depth) };
        mesh.spray([add(at, scale(along, -1)), add(at, along)], across, crown);
      }
    }
  };

/** @type {Shape} */
function palm(mesh, random) {
  const lean = mix(0.4, 1, random());
  const trunk = curve(12, (t) => [lean * t * t, mix(-0.5, 4.8, t), 0]);
  const bark = linearColor('#8a755a');
  mesh.tube(trunk, (t) => mix(0.13, 0.075, t ** 0.5), (ring) => scale(bark, ring % 2 ? 1 : 0.7));
  const top = trunk[trunk.length - 1];
  for (let frond = 0; frond < 20; frond++) {
    const out = scale(direction(137.5 * frond, mix(-15, 70, frond / 19)), mix(1.7, 2.2, random()));
    const path = curve(5, (t) => add(add(top, scale(out, t)), [0, -0.95 * t * t, 0]));
    const across = scale(direction(137.5 * frond + 90, 50 * (random() - 0.5)), 0.42);
    const color = linearColor(frond < 3 ? '#8a8a3c' : '#56842f');
    const center = add(top, [0, -0.5, 0]);
    mesh.spray(path, across, { leaf: Leaf.FROND, color, center, radius: 1.3 });
  }
}

/** @type {Shape} */
function cactus(mesh, random) {
  /** @type {(ring: number, side: number) => Vec3} */
  const ribs = (_, side) => linearColor(side % 2 ? '#688550' : '#3f5c36');
  /** @type {(path: Vec3[], radius: number) => void} */
  const limb = (path, radius) => {
    const tip = path[path.length - 1];
    const domed = [...path, add(tip, [0, 0.6 * radius, 0]), add(tip, [0, radius, 0])];
    const last = domed.length - 1;
    mesh.tube(domed, (t) => radius * ([0, 0.75][Math.round(last * (1 - t))] ?? 1), ribs, 14);
  };
  limb([[0, -0.5, 0], [0, 3.4, 0]], 0.25);
  for (let arm = 0; arm < 3; arm++) {
    const [x, , z] = scale(direction(125 * arm + 40 * random(), 0), 0.75);
    const y = mix(1, 1.9, random());
    const top = y + mix(0.8, 1.4, random());
    limb([[0, y, 0], [0.6 * x, y, 0.6 * z], [0.92 * x, y + 0.15, 0.92 * z], [x, y + 0.45, z],
      [x, top, z]], 0.17);
  }
}

/** A ball with slices cut off it. @param {number} height @param {string} stone @returns {Shape} */
const rock = (height, stone) => (mesh, random) => {
  const cuts = Array.from({ length: 18 }, () => ({
    normal: anyDirection(random),
    distance: mix(0.62, 0.95, random()),
  }));
  /** @type {(row: number, column: number) => Vec3} */
  const point = (row, column) => {
    const ray = direction(24 * column + 12 * row, -89 + 22.25 * row);
    const reach = Math.min(
      1.1, ...cuts.map(({ normal, distance }) => distance / Math.max(dot(ray, normal), 0.01)));
    return [ray[0] * reach * 1.1, (ray[1] * reach + 0.25) * height, ray[2] * reach];
  };
  for (let row = 0; row < 8; row++) {
    for (let column = 0; column < 15; column++) {
      const [a, b] = [point(row, column), point(row, column + 1)];
      const [c, d] = [point(row + 1, column), point(row + 1, column + 1)];
      const color = scale(linearColor(stone), mix(0.55, 1.1, row / 7));
      mesh.face([a, c, b], color);
      mesh.face([b, c, d], color);
    }
  }
};

/** @type {Shape} */
function hut(mesh) {
  const [long, wide, eaves, ridge, logs] = [0.68, 0.48, 0.45, 0.85, 8];
  const [timber, dark] = [linearColor('#80603f'), linearColor('#241a12')];
  for (const sign of [-1, 1]) {
    /** Half a turn gives the opposite wall. @type {(corners: Vec3[], color: Vec3) => void} */
    const face = (corners, color) =>
      mesh.face(corners.map(([x, y, z]) => [sign * x, y, sign * z]), color);
    /** @type {(x0: number, x1: number, y0: number, y1: number, z: number) => Vec3[]} */
    const front = (x0, x1, y0, y1, z) => [[x0, y0, z], [x1, y0, z], [x1, y1, z], [x0, y1, z]];
    for (let log = -1; log < logs; log++) {
      const [low, high] = [log < 0 ? -0.5 : (eaves * log) / logs, (eaves * (log + 1)) / logs];
      const color = log < 0 ? linearColor('#7d7a74') : scale(timber, log % 2 ? 1 : 0.72);
      face(front(-long, long, low, high, wide), color);
      face([[long, low, wide], [long, low, -wide], [long, high, -wide], [long, high, wide]], color);
    }
    face([[long, eaves, wide], [long, eaves, -wide], [long, ridge, 0]], timber);
    const [x, y, z] = [long + 0.09, eaves - 0.08, wide + 0.11];
    face([[-x, y, z], [x, y, z], [x, ridge, 0], [-x, ridge, 0]], linearColor('#6e4234'));
    face(front(0.2, 0.42, 0.17, 0.32, wide + 0.005), dark);
    face(front(-0.36, -0.16, sign > 0 ? 0 : 0.17, 0.34, wide + 0.005), dark);
  }
  mesh.tube([[0.35, 0.6, 0.12], [0.35, 0.98, 0.12]], () => 0.07, () => linearColor('#77736c'), 4);
}

const bush = broadleaf({
  middle: 0.45, width: 1, depth: 0.6, trunk: 0.04, limbs: 8, leaves: '#5b7838', bark: '#4d3d2c',
});

/** The first whose name matches a kind is used. Anything unheard of is a bush. */
const KINDS = [
  { name: /spruce|fir\b|conifer|cedar|cypress/, crown: 1.3, shape: conifer({
    height: 8, bare: 1.1, width: 1.45, droop: 0.6, taper: 1, tiers: 15,
    needles: '#3d6340', bark: '#4f3d2e' }) },
  { name: /pine|larch/, crown: 1.4, shape: conifer({
    height: 7.4, bare: 2.7, width: 1.45, droop: 0.1, taper: 0.65, tiers: 10,
    needles: '#50733c', bark: '#70503a' }) },
  { name: /birch|aspen|poplar/, crown: 1.3, shape: broadleaf({
    middle: 4.2, width: 1.3, depth: 2.3, trunk: 0.1, limbs: 18,
    leaves: '#6c8a3c', bark: '#dedad0', marks: '#45413c' }) },
  { name: /palm/, crown: 1.1, shape: palm },
  { name: /cact|saguaro/, crown: 0, shape: cactus },
  { name: /oak|tree|beech|maple|willow|elm\b/, crown: 1.7, shape: broadleaf({
    middle: 3, width: 1.85, depth: 1.7, trunk: 0.22, limbs: 18,
    leaves: '#507232', bark: '#574635' }) },
  { name: /boulder/, crown: 0, shape: rock(0.95, '#85817a') },
  { name: /rock|stone|pebble|ore\b|crystal/, crown: 0, shape: rock(0.65, '#8b867d') },
  { name: /hut|house|cabin|barn|camp|tower/, crown: 0, shape: hut },
  { name: /(?:)/, crown: 0, shape: bush },
];

/** Variants differ by chance, and by what their names say. @param {string} variant */
function stretchOf(variant) {
  if (/young|small|short|flat/.test(variant)) return 0.72;
  return /tall|old|large/.test(variant) ? 1.15 : 1;
}

/** @param {string} kind @param {string} variant @returns {Model} */
export function buildModel(kind, variant) {
  const { shape, crown } = KINDS[KINDS.findIndex(({ name }) => name.test(kind.toLowerCase()))];
  const mesh = new MeshBuilder();
  shape(mesh, randomStream(`${kind} ${variant}`));
  const vertices = new Float32Array(mesh.vertices);
  const points = [];
  for (let at = 0; at < vertices.length; at += VERTEX_FLOATS) {
    vertices[at + 1] *= stretchOf(variant);
    points.push(vertices.subarray(at, at + 3));
  }
  const middle = Math.max(...points.map(([, y]) => y)) / 2;
  const halfSize =
    Math.max(...points.map(([x, y, z]) => Math.hypot(x, Math.max(y, 0) - middle, z)));
  return { vertices, indices: new Uint16Array(mesh.indices), middle, halfSize, crown };
}
