// Meshes fade into one another a pixel at a time; see quadtree.js.
const float FADE_STEPS = 64.0;

// The step of a fade at which this pixel changes over, from 0. The noise is Jimenez's interleaved
// gradient noise, which spreads any share of the pixels evenly.
float fadeStep() {
  float ramp = fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715)));
  return floor(FADE_STEPS * fract(52.9829189 * ramp));
}
