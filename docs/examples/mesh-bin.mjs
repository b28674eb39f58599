// Reads a mesh.bin. The arrays are views of it, so nothing is copied. The reader itself is in
// clients/js/src/decode.js, and is short enough to port.
export { decodeMesh as readMeshBin } from 'terraind';
