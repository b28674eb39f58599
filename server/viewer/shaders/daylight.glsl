// Traces one ring's map of sun and sky through the heights.
#include "frame.glsl"
#include "terrain.glsl"

#ifdef VERTEX
void main() {
  gl_Position = vec4(screenCorner(), 0.0, 1.0);
}
#else
uniform vec2 uCorner;
uniform int uLod;

const int MAX_STEPS = 40;
const float LONGEST_SHADOW_METRES = 20000.0;
const float PENUMBRA = 0.045; // As a slope.

// The slope up to the ground at an offset. Farther points are read from coarser lods.
float slopeTo(vec2 at, float height, vec2 heading, float samples) {
  vec2 there = at + heading * samples;
  int wanted = clamp(int(log2(samples / 24.0)), uLod, uLodCount - 1);
  int lod = loadedLod(wanted, squareDistance(there));
  if (squareDistance(there) >= uLods[lod].z) return -1.0;
  return (surfacesOf(lod, there).x - height) / (samples * uSpacing);
}

void main() {
  float cell = 1.0 / uLods[uLod].w;
  vec2 at = uCorner + floor(gl_FragCoord.xy) * cell;
  vec2 surfaces = surfacesOf(loadedLod(uLod, squareDistance(at)), at);
  float height = max(surfaces.x, surfaces.y);

  vec2 sunward = normalize(uSun.xz);
  float horizon = -1.0;
  float samples = 2.0 * cell;
  for (int i = 0; i < MAX_STEPS && samples * uSpacing < LONGEST_SHADOW_METRES; i++) {
    horizon = max(horizon, slopeTo(at, height, sunward, samples));
    samples = samples * 1.22 + 0.5 * cell;
  }
  float sun = smoothstep(-PENUMBRA, PENUMBRA, uSun.y / length(uSun.xz) - horizon);

  // Opposite slopes cancel on a plain hillside, and add up in a gully.
  float hollow = 0.0;
  for (int i = 0; i < 6; i++) {
    vec2 heading = vec2(cos(float(i) * 2.1), sin(float(i) * 2.1));
    float reach = cell * exp2(1.5 + 0.7 * float(i));
    hollow += clamp(slopeTo(at, height, heading, reach) + slopeTo(at, height, -heading, reach),
                    -0.2, 1.2);
  }
  fragment = vec4(sun, 0.92 - 0.13 * hollow, 0.0, 1.0);
}
#endif
