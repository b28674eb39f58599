// A model for each kind of object, made in code. The unit is the object's footprint radius, and
// every model reaches below the ground, so that it does not hover on a slope.
import {
  add, cross, direction, dot, linearColor, mix, normalize, randomStream, scale,
} from '../math.js';
import { Leaf } from './foliage.js';
import { MeshBuilder, VERTEX_FLOATS } from './mesh-builder.js';

/** @typedef {import('../math.js').Vec3} Vec3 */
/** @typedef {(mesh: MeshBuilder, random: () => number) => void} Shape */
/** @typedef {{name: RegExp, crown: number, girth?: number, shape: Shape}} Look */
/**
 * @typedef {object} Model
 * @property {Float32Array} vertices
 * @property {Uint16Array} indices
 * @property {number} middle Half its height.
 * @property {number} halfSize The radius around its middle that holds it all.
 * @property {number} crown Its crown's radius; 0 for what does not make woods.
 * @property {number} girth The radius that the camera stays out of; 0 for what it passes through.
 *   It is about twice a trunk's, which then cannot fill the view.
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
 *   leaves: string, bark: string, marks?: string, tuft?: number, squash?: number}} tree The crown
 *   is an ellipsoid about `middle`. `tuft` is the size of a bunch of leaves, which `squash` flattens.
 * @returns {Shape}
 */
const broadleaf = ({
  middle, width, depth, trunk, limbs, leaves, bark, marks = bark, tuft = 0.42 * width, squash = 1,
}) =>
  (mesh, random) => {
    /** @type {(way: Vec3, length: number) => Vec3} */
    const squashed = ([x, y, z], length) => scale([x, y * squash, z], length);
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
        const at = add(tip, squashed(anyDirection(random), 0.6 * tuft));
        const along = squashed(anyDirection(random), tuft);
        const across = squashed(normalize(cross(along, anyDirection(random))), tuft);
        const crown = { leaf: Leaf.BROAD, color, center, radius: Math.max(width, depth) };
        mesh.spray([add(at, scale(along, -1)), add(at, along)], across, crown);
      }
    }
  };

/** @type {(...shapes: Shape[]) => Shape} */
const together = (...shapes) => (mesh, random) => shapes.forEach((shape) => shape(mesh, random));

/**
 * Arching fronds around a point. The lowest few have withered.
 * @param {{top: Vec3, length: number, count: number, pitches: number[], leaves: string}} plant
 * @returns {Shape}
 */
const rosette = ({ top, length, count, pitches, leaves }) => (mesh, random) => {
  for (let frond = 0; frond < count; frond++) {
    const pitch = mix(pitches[0], pitches[1], frond / (count - 1));
    const out = scale(direction(137.5 * frond, pitch), length * mix(0.85, 1.1, random()));
    const path = curve(5, (t) => add(add(top, scale(out, t)), [0, -0.475 * length * t * t, 0]));
    const across = scale(direction(137.5 * frond + 90, 50 * (random() - 0.5)), 0.21 * length);
    const color = linearColor(frond < 0.15 * count ? '#8a8a3c' : leaves);
    const center = add(top, [0, -0.25 * length, 0]);
    mesh.spray(path, across, { leaf: Leaf.FROND, color, center, radius: 0.65 * length });
  }
};

/** @type {Shape} */
function palm(mesh, random) {
  const lean = mix(0.4, 1, random());
  const trunk = curve(12, (t) => [lean * t * t, mix(-0.5, 4.8, t), 0]);
  const bark = linearColor('#8a755a');
  mesh.tube(trunk, (t) => mix(0.13, 0.075, t ** 0.5), (ring) => scale(bark, ring % 2 ? 1 : 0.7));
  const top = trunk[trunk.length - 1];
  rosette({ top, length: 2, count: 20, pitches: [-15, 70], leaves: '#56842f' })(mesh, random);
}

/**
 * A bunch of grass or reeds.
 * @param {{height: number, splay: number, leaves: string}} plant `splay` is how far the tips lean.
 * @returns {Shape}
 */
const blades = ({ height, splay, leaves }) => (mesh, random) => {
  for (let sheaf = 0; sheaf < 9; sheaf++) {
    const [x, , z] = direction(137.5 * sheaf, 0);
    const [lean, tall] = [splay * random(), height * mix(0.7, 1, random())];
    const path = curve(3, (t) =>
      [x * (0.25 + lean * t * t), mix(-0.25, tall, t), z * (0.25 + lean * t * t)]);
    const color = scale(linearColor(leaves), mix(0.8, 1.2, random()));
    mesh.spray(path, scale(direction(137.5 * sheaf + 60 + 60 * random(), 0), 0.8),
      { leaf: Leaf.BLADES, color, center: [0, 0, 0], radius: 0.8 * height });
  }
};

/** The brown heads of bulrushes. @type {Shape} */
function cattails(mesh, random) {
  for (let stalk = 0; stalk < 4; stalk++) {
    const [x, , z] = scale(direction(137.5 * stalk, 0), mix(0.2, 0.7, random()));
    const y = mix(3.2, 4.1, random());
    mesh.tube([[0.4 * x, 0, 0.4 * z], [x, y, z]], () => 0.015, () => linearColor('#7c8446'), 3);
    mesh.tube([[x, y, z], [x, y + 0.4, z]], () => 0.045, () => linearColor('#54381f'), 4);
  }
}

/** The plank roots of a rainforest giant. @param {string} bark @returns {Shape} */
const buttresses = (bark) => (mesh, random) => {
  for (let root = 0; root < 6; root++) {
    const heading = 60 * root + 30 * random();
    const toe = add(scale(direction(heading, 0), mix(0.8, 1.1, random())), [0, -0.3, 0]);
    const [left, right] = [-90, 90].map((turn) =>
      add(scale(direction(heading + turn, 0), 0.1), [0, -0.3, 0]));
    /** @type {Vec3} */
    const top = [0, mix(1.1, 1.7, random()), 0];
    mesh.face([left, top, toe], linearColor(bark));
    mesh.face([right, toe, top], linearColor(bark));
  }
};

/** A baobab's trunk. @param {string} bark @returns {Shape} */
const bottle = (bark) => (mesh) => {
  const radii = [0.8, 0.66, 0.63, 0.6, 0.55, 0.46, 0.3, 0.05];
  mesh.tube(curve(radii.length, (t) => [0, mix(-0.4, 3.2, t), 0]),
    (t) => radii[Math.round(t * (radii.length - 1))],
    (_, side) => scale(linearColor(bark), side % 3 ? 1 : 0.8), 12);
};

/** A willow's hanging twigs. @param {string} leaves @returns {Shape} */
const curtain = (leaves) => (mesh, random) => {
  for (let twig = 0; twig < 44; twig++) {
    const [x, , z] = scale(direction(137.5 * twig, 0), mix(1.1, 1.75, random()));
    const [from, to] = [mix(2.7, 3.3, random()), mix(0.3, 1.1, random())];
    const path = curve(4, (t) => {
      const out = mix(0.65, 1, Math.sqrt(t));
      return [x * out, mix(from, to, t * t), z * out];
    });
    const color = scale(linearColor(leaves), mix(0.8, 1.2, random()));
    mesh.spray(path, scale(direction(137.5 * twig + 90, 0), 0.3),
      { leaf: Leaf.NEEDLES, color, center: [0, 1.8, 0], radius: 1.8 });
  }
};

/** A dead tree, broken off, with the stubs of its limbs. @type {Shape} */
function snag(mesh, random) {
  const wood = () => scale(linearColor('#8c8374'), mix(0.65, 1.1, random()));
  const [lean, height] = [mix(0.2, 0.8, random()), mix(5, 7, random())];
  /** @type {(t: number) => Vec3} */
  const stem = (t) => [lean * t * t, mix(-0.8, height, t), 0.1 * Math.sin(6 * t)];
  mesh.tube(curve(9, stem), (t) => (t < 1 ? mix(0.3, 0.1, t) : 0.01), wood);
  for (let limb = 0; limb < 7; limb++) {
    const fork = stem(mix(0.4, 0.85, limb / 6));
    const out = scale(direction(137.5 * limb, 20), mix(0.5, 1.7, random()));
    const path = curve(4, (t) => add(add(fork, scale(out, t)), [0, 0.5 * t ** 3, 0]));
    mesh.tube(path, (t) => mix(0.08, 0.015, t), wood, 4);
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

/** @type {Look} */
const BUSH = { name: /bush|shrub/, crown: 0, shape: broadleaf({
  middle: 0.45, width: 1, depth: 0.6, trunk: 0.04, limbs: 8, leaves: '#5b7838', bark: '#4d3d2c' }) };

/**
 * The first whose name matches a kind is used. Anything unheard of is a bush.
 * @type {Look[]}
 */
const KINDS = [
  { name: /spruce|fir\b|conifer|cedar|cypress/, crown: 1.3, girth: 0.3, shape: conifer({
    height: 8, bare: 1.1, width: 1.45, droop: 0.6, taper: 1, tiers: 15,
    needles: '#3d6340', bark: '#4f3d2e' }) },
  { name: /larch|tamarack/, crown: 1.2, girth: 0.3, shape: conifer({
    height: 8.4, bare: 1.8, width: 1.25, droop: 0.25, taper: 0.9, tiers: 11,
    needles: '#8b9a42', bark: '#6b4c38' }) },
  { name: /pine/, crown: 1.4, girth: 0.3, shape: conifer({
    height: 7.4, bare: 2.7, width: 1.45, droop: 0.1, taper: 0.65, tiers: 10,
    needles: '#50733c', bark: '#70503a' }) },
  { name: /birch|aspen|poplar/, crown: 1.3, girth: 0.25, shape: broadleaf({
    middle: 4.2, width: 1.3, depth: 2.3, trunk: 0.1, limbs: 18,
    leaves: '#6c8a3c', bark: '#dedad0', marks: '#45413c' }) },
  { name: /palm/, crown: 1.1, girth: 0.45, shape: palm },
  { name: /kapok|ceiba|mahogany/, crown: 2.4, girth: 0.8,
    shape: together(buttresses('#6b6450'), broadleaf({
      middle: 8, width: 2.9, depth: 1.1, trunk: 0.24, limbs: 22, tuft: 0.95, squash: 0.6,
      leaves: '#3f7030', bark: '#6b6450' })) },
  { name: /acacia/, crown: 1.5, girth: 0.25, shape: broadleaf({
    middle: 2.3, width: 2, depth: 0.22, trunk: 0.1, limbs: 18, tuft: 0.6, squash: 0.3,
    leaves: '#6b7d38', bark: '#54432f' }) },
  { name: /baobab/, crown: 1.2, girth: 1.1, shape: together(bottle('#94806c'), broadleaf({
    middle: 3.8, width: 1.9, depth: 0.45, trunk: 0.3, limbs: 14, tuft: 0.42, squash: 0.6,
    leaves: '#66803a', bark: '#94806c' })) },
  { name: /willow/, crown: 1.6, girth: 0.4, shape: together(curtain('#7f9a4c'), broadleaf({
    middle: 2.7, width: 1.4, depth: 0.9, trunk: 0.2, limbs: 11,
    leaves: '#728f45', bark: '#524634' })) },
  { name: /snag|dead/, crown: 0, girth: 0.6, shape: snag },
  { name: /fern|bracken/, crown: 0, shape: rosette({
    top: [0, -0.05, 0], length: 1.9, count: 14, pitches: [35, 78], leaves: '#4f8a34' }) },
  { name: /reed|rush|cattail/, crown: 0,
    shape: together(blades({ height: 4, splay: 0.6, leaves: '#84934a' }), cattails) },
  { name: /tussock|grass|sedge/, crown: 0,
    shape: blades({ height: 1.5, splay: 0.9, leaves: '#b5a662' }) },
  { name: /cact|saguaro/, crown: 0, girth: 0.9, shape: cactus },
  { name: /oak|tree|beech|maple|elm\b/, crown: 1.7, girth: 0.45, shape: broadleaf({
    middle: 3, width: 1.85, depth: 1.7, trunk: 0.22, limbs: 18,
    leaves: '#507232', bark: '#574635' }) },
  { name: /boulder/, crown: 0, girth: 1.1, shape: rock(0.95, '#85817a') },
  { name: /rock|stone|pebble|ore\b|crystal/, crown: 0, girth: 1.1, shape: rock(0.65, '#8b867d') },
  { name: /hut|house|cabin|barn|camp|tower/, crown: 0, girth: 0.85, shape: hut },
  BUSH,
];

/** @param {string} kind */
export const lookOfKind = (kind) => KINDS.find(({ name }) => name.test(kind.toLowerCase()));

/** Variants differ by chance, and by what their names say. @param {string} variant */
function stretchOf(variant) {
  if (/young|small|short|flat/.test(variant)) return 0.72;
  return /tall|old|large/.test(variant) ? 1.15 : 1;
}

/** @param {string} kind @param {string} variant @returns {Model} */
export function buildModel(kind, variant) {
  const { shape, crown, girth = 0 } = lookOfKind(kind) ?? BUSH;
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
  return { vertices, indices: new Uint16Array(mesh.indices), middle, halfSize, crown, girth };
}
