// The products of one tile, as meshes of three.js. Each is placed in the world's coordinates.
import { decodeMesh } from '../decode.js';
import { invalid } from '../error.js';
import { waterMesh } from './water.js';

/** @import * as Three from 'three' */
/** @import {PlacedObject, Vec3} from '../types.js' */
/** @typedef {(kind: string, variant?: string) => Three.Object3D | null | undefined} ModelOf */

/**
 * By sRGB level. three.js takes the colours of vertices as linear, which needs more than 8 bits.
 */
const LINEAR = Uint16Array.from({ length: 256 }, (_, level) => {
  const share = level / 255;
  return 65535 * (share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4);
});

/** @param {typeof Three} THREE @param {Uint8Array} meshBin @param {Three.Material} material */
export function groundMesh(THREE, meshBin, material) {
  const { origin, positions, normals, uvs, colors, weights, furtherWeights, tangents, indices } =
    decodeMesh(meshBin);
  const linear = new Uint16Array((colors.length / 4) * 3);
  for (let from = 0, to = 0; from < colors.length; from++)
    if (from % 4 !== 3) linear[to++] = LINEAR[colors[from]];

  const geometry = new THREE.BufferGeometry()
    .setIndex(new THREE.BufferAttribute(indices, 1))
    .setAttribute('position', new THREE.BufferAttribute(positions, 3))
    .setAttribute('normal', new THREE.BufferAttribute(normals, 3))
    .setAttribute('uv', new THREE.BufferAttribute(uvs, 2))
    .setAttribute('color', new THREE.BufferAttribute(linear, 3, true))
    .setAttribute('weights', new THREE.BufferAttribute(weights, 4, true));
  furtherWeights.forEach((pack, k) =>
    geometry.setAttribute(`weights${k + 1}`, new THREE.BufferAttribute(pack, 4, true)),
  );
  if (tangents) geometry.setAttribute('tangent', new THREE.BufferAttribute(tangents, 4));
  geometry.computeBoundingBox();

  const mesh = Object.assign(new THREE.Mesh(geometry, material), { name: 'ground' });
  mesh.position.fromArray(origin);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

/**
 * One mesh, or none.
 * @param {typeof Three} THREE @param {Float32Array} levels @param {Vec3} corner
 * @param {number} side @param {Three.Material} material
 */
export function waterMeshes(THREE, levels, corner, side, material) {
  const size = Math.sqrt(levels.length) - 1;
  const sheet = waterMesh(levels, size, side / size);
  if (!sheet) return [];
  const up = sheet.positions.map((_, k) => Number(k % 3 === 1));
  const geometry = new THREE.BufferGeometry()
    .setIndex(new THREE.BufferAttribute(sheet.indices, 1))
    .setAttribute('position', new THREE.BufferAttribute(sheet.positions, 3))
    .setAttribute('normal', new THREE.BufferAttribute(up, 3));

  const mesh = Object.assign(new THREE.Mesh(geometry, material), { name: 'water' });
  mesh.position.fromArray(corner);
  mesh.receiveShadow = true;
  return [mesh];
}

/**
 * An InstancedMesh for each mesh of each model. `userData.objects` has the object of each instance.
 * @param {typeof Three} THREE @param {PlacedObject[]} objects @param {Vec3} corner
 * @param {ModelOf} modelOf
 */
export function objectMeshes(THREE, objects, corner, modelOf) {
  /** @type {Map<string, PlacedObject[]>} */
  const sorts = new Map();
  for (const object of objects) {
    const sort = `${object.kind}/${object.variant}`;
    if (!sorts.has(sort)) sorts.set(sort, []);
    sorts.get(sort)?.push(object);
  }

  /** @type {Three.InstancedMesh[]} */
  const meshes = [];
  for (const alike of sorts.values()) {
    const model = modelOf(alike[0].kind, alike[0].variant);
    if (model && !model.isObject3D)
      throw invalid(`the model of ${alike[0].kind}`, model, "a mesh, or a group like a glTF's scene");
    model?.updateMatrixWorld();
    for (const part of model?.getObjectsByProperty('isMesh', true) ?? [])
      meshes.push(instancesOf(THREE, /** @type {Three.Mesh} */ (part), alike, corner));
  }
  return meshes;
}

/**
 * @param {typeof Three} THREE @param {Three.Mesh} part @param {PlacedObject[]} objects
 * @param {Vec3} corner
 */
function instancesOf(THREE, part, objects, corner) {
  const mesh = new THREE.InstancedMesh(part.geometry, part.material, objects.length);
  mesh.position.fromArray(corner);
  const [matrix, vector] = [new THREE.Matrix4(), new THREE.Vector3()];
  objects.forEach(({ position, yaw, scale }, k) => {
    matrix.makeRotationY(yaw).scale(vector.setScalar(scale));
    matrix.setPosition(vector.fromArray(position).sub(mesh.position));
    mesh.setMatrixAt(k, matrix.multiply(part.matrixWorld));
  });
  const { castShadow, receiveShadow } = part;
  return Object.assign(mesh, { name: 'objects', castShadow, receiveShadow, userData: { objects } });
}

/** The geometry of instances is their model's, which lives on. @param {Three.Mesh} mesh */
export function disposeMesh(mesh) {
  mesh.removeFromParent();
  if ('isInstancedMesh' in mesh) /** @type {Three.InstancedMesh} */ (mesh).dispose();
  else mesh.geometry.dispose();
}
