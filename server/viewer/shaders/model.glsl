// Nearby trees, rocks and huts.
#include "frame.glsl"
#include "mesh.glsl"
#include "object.glsl"

flat varying vec2 vDaylight;

#ifdef VERTEX
#include "terrain.glsl"

void main() {
  placeVertex();
  vColor *= objectTint(aYaw);
  vDaylight = daylightAt(atOf(aPlace.xyz));
}
#else
#include "atmosphere.glsl"
#include "fade.glsl"
#include "shade.glsl"

void main() {
  vec3 point = vPosition + uEyeInFinePattern;
  float grain = texture(uNoise, vec3(point.xy * vec2(1.0, 0.25) + 0.5 * point.z, 0.0)).x;
  vec3 color = surfaceColor();
  // The camera passes through boughs, which thin out before they can blind it.
  if (vLeaf.z > -0.5 && fadeStep() >= FADE_STEPS * smoothstep(0.7, 1.1, length(vPosition))) discard;
  vec2 daylight = vDaylight * vec2(sunPastObjects(vPosition, 0.8), 1.0);
  vec3 light = lightOn(normalize(vNormal), daylight);
  if (vLeaf.z < -0.5) color *= 0.45 + 1.1 * grain;
  else light += sunColor() * LEAF_GLOW * mix(daylight.x, vDaylight.x, 0.35);
  fragment = vec4(toScreen(throughHaze(color * light, vPosition)), 1.0);
}
#endif
