// The sky, behind everything else.
#include "frame.glsl"
#include "atmosphere.glsl"

varying vec3 vRay;

#ifdef VERTEX
uniform vec3 uForward;
uniform vec3 uRight;
uniform vec3 uUp;

void main() {
  vec2 corner = screenCorner();
  vRay = uForward + uRight * corner.x + uUp * corner.y;
  gl_Position = vec4(corner, 1.0, 1.0);
}
#else
uniform float uEarthBelow; // The slope under which a ray can only be inside the ground.

void main() {
  vec3 ray = normalize(vRay);
  vec3 disc = sunColor() * 8.0 * smoothstep(0.99986, 0.99994, dot(ray, uSun));
  float dither = (random4(ivec3(gl_FragCoord.xy, 0)).x - 0.5) / 255.0; // Against banding.
  vec3 color = ray.y < uEarthBelow * length(ray.xz) ? earth() : cloudySky(ray) + disc;
  fragment = vec4(toScreen(color) + dither, 1.0);
}
#endif
