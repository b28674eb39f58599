// Distant objects, as pictures that face the eye. Further instances of a thinned lod scatter
// stand-ins around each tree, so that woods stay dense.
#include "frame.glsl"
#include "object.glsl"
#include "atmosphere.glsl"

varying vec3 vPicture;
varying vec3 vLit; // The light and the tint, dimmed by the haze.
flat varying vec3 vHaze;

#ifdef VERTEX
#include "terrain.glsl"
#include "object-tile.glsl"

uniform float uModelMetres; // Nearer objects are drawn as models.
uniform vec2 uBand;         // The distances between which this lod is drawn, in samples.
uniform float uCopies;

const float VIEWS = 3.0; // From the side, and from 30 and 60 degrees above.
const int CORNERS[6] = int[](0, 1, 2, 2, 1, 3);

void main() {
  gl_Position = NOT_DRAWN;
  vPicture = vLit = vHaze = vec3(0.0);
  Object object = readObject(gl_VertexID / 6);
  bool standIn = gl_InstanceID > 0;
  bool standsForMore = object.crown > 0.0 && !object.placed;
  if (standIn ? !standsForMore : length(object.position) < uModelMetres) return;

  vec2 at = atOf(object.position);
  if (standIn) {
    vec4 chance = random4(ivec3(object.yaw * 4096.0, gl_InstanceID, 0));
    float metres = 2.4 * object.radius / sqrt(uFraction) * sqrt(0.1 + chance.x);
    at += vec2(cos(chance.y * 2.0 * PI), sin(chance.y * 2.0 * PI)) * metres / uSpacing;
    object.radius *= 0.8 + 0.35 * chance.z;
    object.yaw += chance.w;
  }
  // Each object changes lod at a distance of its own, which hides the borders.
  float distance = lodDistance(at) * (1.0 + 0.3 * objectChance(object.yaw));
  if (distance < uBand.x || distance >= uBand.y) return;

  int ring = ringAt(at);
  if (standIn) {
    Shading shading = shadingAt(ring, at);
    if (readRaster(uDepths, shading).x > 0.0 || readNormal(shading).y < 0.75) return;
  }
  vec3 foot = positionOf(at, drawnSurfaces(ring, at).x);
  float growth = standsForMore ? min(pow(uFraction * uCopies, -0.22), 2.0) : 1.0;
  float size = object.radius * growth;
  vec3 middle = foot + vec3(0.0, object.middle * size, 0.0);

  vec3 toEye = normalize(-middle);
  vec3 right = normalize(vec3(toEye.z, 0.0, -toEye.x) + 1e-6);
  vec3 up = cross(toEye, right);
  int index = CORNERS[gl_VertexID % 6];
  vec2 corner = vec2(index & 1, index >> 1);
  vec3 offset = right * (2.0 * corner.x - 1.0) + up * (2.0 * corner.y - 1.0);
  float view = clamp(round(asin(toEye.y) / radians(30.0)), 0.0, VIEWS - 1.0);
  vPicture = vec3((view + corner.x) / VIEWS, corner.y, object.model);

  // Lit as if round: the sunward side and the top are brighter.
  vec2 daylight = daylightAt(at);
  float sunward = 0.3 + 0.27 * dot(toEye, uSun) + 0.4 * dot(offset, uSun) + 0.12 * offset.y;
  vec3 light = lightOn(vec3(0.0, 0.6, 0.0), vec2(0.0, daylight.y)) +
               sunColor() * daylight.x * (sunward + 0.7 * LEAF_GLOW);
  vHaze = throughHaze(vec3(0.0), middle);
  vLit = light * objectTint(object.yaw) * (throughHaze(vec3(1.0), middle) - vHaze);
  gl_Position = uProjection * vec4(middle + offset * object.halfSize * size, 1.0);
}
#else
uniform sampler2DArray uPictures;

void main() {
  vec4 picture = texture(uPictures, vPicture, -0.7);
  if (picture.a < 0.3) discard;
  fragment = vec4(toScreen(picture.rgb / picture.a * max(vLit, 0.05) + vHaze), 1.0);
}
#endif
