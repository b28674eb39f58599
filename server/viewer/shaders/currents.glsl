// Water runs down its own surface, so rivers flow while lakes and the sea lie still.
#include "derived.glsl"
#include "current.glsl"

#ifndef VERTEX
uniform sampler2DArray uDepths;

// The downhill slope of the plane that best fits the wet samples around, by least squares.
vec2 fallOfWater() {
  float level = nearby(uSurfaces, 0, 0).y;
  mat2 spread = mat2(0.1); // Not 0, since the samples of a brook may all lie in one line.
  vec2 drop = vec2(0.0);
  for (int south = -MARGIN; south <= MARGIN; south++) {
    for (int east = -MARGIN; east <= MARGIN; east++) {
      if (nearby(uDepths, east, south).x <= 0.0) continue;
      vec2 offset = vec2(east, south);
      spread += outerProduct(offset, offset);
      drop += offset * (level - nearby(uSurfaces, east, south).y);
    }
  }
  return inverse(spread) * drop / uCellMetres;
}

void main() {
  vec2 fall = nearby(uDepths, 0, 0).x > 0.0 ? fallOfWater() : vec2(0.0);
  float slope = length(fall) + 1e-12;
  float speed = min(4.5 * pow(slope, 0.25), FASTEST_CURRENT); // 0.8 m/s at 1 in 1,000.
  fragment = vec4(packCurrent(fall / slope * speed), 0.0, 1.0);
}
#endif
