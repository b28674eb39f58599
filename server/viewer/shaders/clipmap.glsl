// Places the vertices of clipmap.js's blocks.
flat varying int vLod;
// With multisampling, a pixel's centre may lie far outside a sliver of a triangle.
centroid varying vec2 vAt;
varying vec3 vPosition;

#ifdef VERTEX
const int BLOCK_CELLS = 16;

layout(location = 0) in vec3 aBlock; // Its north-west corner and its lod.

// Sets vLod and vAt, and returns the heights of the ground and the water.
vec2 placeVertex() {
  int lod = int(aBlock.z);
  float cellSamples = float(1 << lod);
  ivec2 cell = ivec2(gl_VertexID % (BLOCK_CELLS + 1), gl_VertexID / (BLOCK_CELLS + 1));
  vec2 at = aBlock.xy + vec2(cell) * cellSamples;
  // At a ring's edge, vertices that the next ring lacks move onto ones it has: no T-junctions.
  if (lod < uLodCount - 1 && squareDistance(at) > (uRingReach + 1.0) * cellSamples)
    at -= vec2(cell & 1) * cellSamples;
  vLod = lod;
  vAt = at;
  return drawnSurfaces(lod, at);
}
#endif
