// Adds a soft spot for each tree to a map of the woods. In a thinned lod the spot also covers
// the trees left out.
#include "frame.glsl"

flat varying float vStrength;

#ifdef VERTEX
#include "object-tile.glsl"

uniform vec4 uMap; // Its middle, its half width, and its width in texels.

void main() {
  Object object = readObject(gl_VertexID);
  float metres = 2.2 * object.crown * object.radius / (object.placed ? 1.0 : sqrt(uFraction));
  vec2 at = atOf(object.position) - uSun.xz * object.middle * object.radius / uSpacing;
  float texels = metres / uSpacing / uMap.z * uMap.w;
  gl_PointSize = clamp(texels, 2.0, 63.0);
  vStrength = 0.8 * min(texels * texels / 4.0, 1.0);
  gl_Position = object.crown > 0.0 ? vec4((at - uMap.xy) / uMap.z, 0.0, 1.0) : NOT_DRAWN;
}
#else
void main() {
  fragment = vec4(vStrength * (1.0 - smoothstep(0.1, 0.5, distance(gl_PointCoord, vec2(0.5)))));
}
#endif
