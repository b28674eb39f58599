// The ground: the server's colour and normals, with the materials' patterns laid over them.
#include "frame.glsl"
#include "terrain.glsl"
#include "clipmap.glsl"

#ifdef VERTEX
void main() {
  float height = placeVertex().x;
  vPosition = positionOf(vAt, height);
  gl_Position = uProjection * vec4(vPosition, 1.0);
}
#else
#include "surface.glsl"

void main() {
  vec3 across = dFdx(vPosition);
  vec3 down = dFdy(vPosition);
  if (!showsHeightField(vAt, fadeStep())) discard;
  if (!gl_FrontFacing) {
    fragment = vec4(toScreen(earth()), 1.0);
    return;
  }
  Shading shading = shadingAt(vLod - 2, vAt);
  Surface plain =
      Surface(readRaster(uColors, shading).rgb, readWeights(shading), readNormal(shading));
  Surface surface = withPatterns(plain, vPosition, across, down);
  float canopy = canopyAt(vAt);
  vec3 color = underWoodsAndWater(surface.color, shading, vPosition, canopy, 1.0);
  color *= lightOn(surface.normal, underObjects(daylightAt(vAt), vPosition, canopy));
  fragment = finished(color, vPosition);
}
#endif
