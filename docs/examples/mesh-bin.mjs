// Reads a mesh.bin from an ArrayBuffer. The arrays are views of it, so nothing is copied.
const HAS_TANGENTS = 1;
const IS_CLOCKWISE = 2;

export function readMeshBin(file) {
  let offset = 0;
  const take = (Type, count) => {
    const array = new Type(file, offset, count);
    offset += array.byteLength;
    return array;
  };

  const magic = String.fromCharCode(...take(Uint8Array, 4));
  const [version] = take(Uint32Array, 1);
  if (magic !== 'TMSH' || version !== 1) throw new Error('This is not a mesh.bin of version 1');
  const origin = [...take(Float64Array, 3)];
  const [vertexCount, indexCount, surfaceIndexCount, flags] = take(Uint32Array, 4);

  return {
    origin,
    surfaceIndexCount,
    clockwise: Boolean(flags & IS_CLOCKWISE),
    positions: take(Float32Array, 3 * vertexCount),
    normals: take(Float32Array, 3 * vertexCount),
    uvs: take(Float32Array, 2 * vertexCount),
    colors: take(Uint8Array, 4 * vertexCount),
    weights: take(Uint8Array, 4 * vertexCount),
    tangents: flags & HAS_TANGENTS ? take(Float32Array, 4 * vertexCount) : null,
    indices: take(Uint32Array, indexCount),
  };
}
