// The shade of trees and rocks: a shadow map nearby, and the density of crowns beyond it.
const int OBJECT_LODS = 5;

uniform sampler2DShadow uShadowMap;
uniform mat4 uShadowProjection;
uniform sampler2DArray uCanopy;
uniform vec4 uCanopyLods[OBJECT_LODS]; // A map's middle, its half width, and the distance loaded.

// The share of the ground that is under crowns.
float canopyAt(vec2 at) {
  float distance = lodDistance(at);
  float sum = 0.0;
  float left = 1.0;
  for (int lod = 0; lod < OBJECT_LODS && left > 0.0; lod++) {
    vec4 map = uCanopyLods[lod];
    if (distance >= map.w) continue;
    float share = 1.0 - smoothstep(0.65 * map.w, map.w, distance);
    vec2 point = (at - map.xy) / map.z * 0.5 + 0.5;
    sum += left * share * textureLod(uCanopy, vec3(point, lod), 0.0).x;
    left *= 1.0 - share;
  }
  return sum;
}

// The share of the sun that passes the objects; `beyond` where the shadow map does not reach.
float sunPastObjects(vec3 position, float beyond) {
  float fade = smoothstep(55.0, 80.0, length(position));
  if (fade == 1.0) return beyond;
  vec3 point = (uShadowProjection * vec4(position + 0.25 * uSun, 1.0)).xyz * 0.5 + 0.5;
  vec3 spread = vec3(0.7, -0.3, 0.0) / float(textureSize(uShadowMap, 0).x);
  vec3 turned = vec3(-spread.y, spread.xz);
  float lit = textureLod(uShadowMap, point + spread, 0.0) +
              textureLod(uShadowMap, point - spread, 0.0) +
              textureLod(uShadowMap, point + turned, 0.0) +
              textureLod(uShadowMap, point - turned, 0.0);
  return mix(lit / 4.0, beyond, fade);
}

// What is left of `daylight` on the ground, under a canopy.
vec2 underObjects(vec2 daylight, vec3 position, float canopy) {
  return daylight * vec2(sunPastObjects(position, 1.0 - 0.85 * canopy), 1.0 - 0.3 * canopy);
}
