// Bakes, and what the API says about the same square.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { run, temporaryFolder } from '../daemon.mjs';
import { ROADS } from './fixtures.mjs';
import { get, getJson } from './http.mjs';
import { worldPath } from './saved.mjs';
import { tilePath } from './tiles.mjs';

/** ROADS, lifted so that its heights are not centred on 0. */
export const LIFTED = {
  ...ROADS,
  sea_level: 700,
  layers: [{ ...ROADS.layers[0], base: 703 }],
  features: [...ROADS.features.slice(0, 2), { type: 'path', points: [[0, 30], [900, 708, 30]], width: 5 }],
};

/** Bakes into a new folder, beside a daemon if one is given, and offers ways to read it. */
export function bake(daemon, world, tool, ...flags) {
  const folder = join(temporaryFolder(), 'level');
  const beside = daemon ? ['--recipes', daemon.recipes, '--data', daemon.data] : [];
  const { status, stdout, stderr } = run(['bake', world, '--for', tool, '-o', folder, ...beside, ...flags]);
  assert.equal(status, 0, stderr);
  return { ...readBake(folder), stdout: `${stdout}`, stderr };
}

export function readBake(folder) {
  const read = (name) => readFileSync(join(folder, name));
  const notes = `${read('README.txt')}`;
  const numbersIn = (pattern) =>
    [...pattern.exec(notes)[1].matchAll(/(?<![A-Z])-?\d+(\.\d+)?/g)].map(([text]) => Number(text));
  const [, side, , spacing, lod] = numbersIn(/^(.* m across.*)/m);
  const [west, north, east, south] = numbersIn(/runs from (.*)/);
  return {
    folder,
    notes,
    read,
    ...{ side, spacing, lod, west, north, east, south },
    /** The numbers that the notes say to type in. */
    setting: (name) => numbersIn(new RegExp(`^  ${name}  +(.*)`, 'm')),
    list(name) {
      const json = JSON.parse(read(`${name}.json`));
      return Array.isArray(json) ? json : json[name];
    },
  };
}

export const floatsOf = (bytes) => new Float32Array(new Uint8Array(bytes).buffer);
export const levelsOf = (bytes) => new Uint16Array(new Uint8Array(bytes).buffer);

/** The bytes of a raster product, such as 'mask.png?material=1', over the square of a bake. */
export async function regionOf(daemon, world, { lod, west, north, spacing, side }, product) {
  const query = `lod=${lod}&x=${west / spacing}&z=${north / spacing}&width=${side}&height=${side}`;
  const path = `/region/${product}${product.includes('?') ? '&' : '?'}${query}`;
  return (await get(daemon, worldPath(world, path))).body;
}

/** One JSON product of all the tiles of lod 0 under a bake. */
export async function tilesUnder(daemon, world, { west, north, east, south }, product) {
  const { tile_size, spacing } = await getJson(daemon, worldPath(world));
  const index = (metres) => Math.floor(metres / (tile_size * spacing));
  const tiles = [];
  for (let z = index(north); z <= index(south); z++)
    for (let x = index(west); x <= index(east); x++)
      tiles.push(await getJson(daemon, tilePath(world, [0, x, z], product)));
  return tiles;
}

export const isWithin = ({ west, north, east, south }, [x, , z]) =>
  x >= west && x <= east && z >= north && z <= south;

/** By id, with positions from the world's origin. */
export async function objectsUnder(daemon, world, square) {
  const objects = (await tilesUnder(daemon, world, square, 'objects.json'))
    .flatMap(({ origin, objects }) =>
      objects.map((o) => ({ ...o, position: o.position.map((value, k) => value + origin[k]) })),
    )
    .filter((o) => isWithin(square, o.position));
  assert.ok(objects.length > 20);
  return new Map(objects.map((o) => [o.id, o]));
}
