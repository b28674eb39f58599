// The server's meshes: mesh.glb tiles, and the chunks of the volume.
#include "frame.glsl"
#include "terrain.glsl"

uniform vec3 uMeshOrigin;
uniform int uLod;
uniform bool uIsChunk;
uniform bool uJoinsClipmap;
uniform bool uAsLines;

varying vec3 vPosition;
centroid varying vec3 vNormal;
centroid varying vec3 vColor;
centroid varying mat4 vWeights;
flat varying vec3 vFacetColor;
centroid varying float vCover; // Metres under the height field.

#ifdef VERTEX
layout(location = 0) in vec3 aPosition;
layout(location = 1) in vec3 aNormal;
layout(location = 2) in vec3 aColor;
layout(location = 3) in mat4x2 aFirstWeights; // A column for each set of texture coordinates.
layout(location = 7) in mat4x2 aLastWeights;

void main() {
  vPosition = uMeshOrigin + aPosition;
  vNormal = aNormal;
  vFacetColor = vColor = aColor;
  vWeights = mat4(aFirstWeights[0], aFirstWeights[1], aFirstWeights[2], aFirstWeights[3],
                  aLastWeights[0], aLastWeights[1], aLastWeights[2], aLastWeights[3]);
  vCover = 0.0;
  if (uIsChunk) {
    vec2 at = atOf(vPosition);
    float ground = surfacesOf(uLod, at).x;
    vCover = ground - uEyeHeight - vPosition.y;
    // A chunk rises and falls with the rings as they blend, so that it meets them.
    if (uJoinsClipmap) vPosition.y += drawnSurfaces(0, at).x - ground;
  }
  gl_Position = uProjection * vec4(vPosition * (uAsLines ? 0.998 : 1.0), 1.0);
}
#else
#include "surface.glsl"

uniform vec2 uSteps; // Those of a fade in which this mesh is drawn.
uniform bool uFaceted;
uniform float uBorderMetres; // The side of a tile or chunk of lod 0; 0 to draw no borders.
uniform vec3 uRight;

const vec3 LAMP = vec3(2.2, 1.85, 1.45);
const float LAMP_METRES = 6.5;
const vec3 CAVE_GLOW = vec3(0.014, 0.03, 0.06);

// The lamp is held to one side, since a light at the eye would show no relief.
vec3 lampOn(vec3 normal) {
  vec3 toLamp = 0.5 * normalize(uRight) + vec3(0.0, 0.4, 0.0) - vPosition;
  float distance = length(toLamp) / LAMP_METRES;
  float facing = 0.12 + 0.88 * max(dot(normal, normalize(toLamp)), 0.0);
  return LAMP * facing / (1.0 + distance * distance) + CAVE_GLOW * (1.0 + 0.5 * normal.y);
}

// Beds of rock, as lighter and darker bands that sway a little.
vec3 strata() {
  vec3 point = vPosition + uEyeInFinePattern;
  float sway = textureLod(uNoise, vec3(point.xz / 128.0, 0.0), 0.0).x;
  float bed = textureLod(uNoise, vec3(point.y / 16.0 + 0.25 * sway, 0.3, 0.0), 0.0).x;
  return mix(vec3(0.55, 0.45, 0.38), vec3(1.15), smoothstep(0.25, 0.7, bed));
}

// One triangle's flat look. Its tilt is exaggerated and bright colours are held back, or
// neighbouring facets would look alike in full sun.
Surface facet(vec3 normal) {
  vec3 color = vFacetColor / (1.0 + max(vFacetColor.g, vFacetColor.r));
  return Surface(color, vWeights, normalize(normal * vec3(1.7, 1.0, 1.7)));
}

float borderAt(vec2 metres, vec2 pixel) {
  float side = uBorderMetres * exp2(float(uLod));
  vec2 pixels = min(metres, side - metres) / pixel;
  return 1.0 - smoothstep(1.0, 2.0, min(pixels.x, pixels.y));
}

void main() {
  vec3 across = dFdx(vPosition);
  vec3 down = dFdy(vPosition);
  vec2 at = atOf(vPosition);
  float fade = fadeStep();
  if (fade < uSteps.x || fade >= uSteps.y || !(uIsChunk || showsHeightField(at, fade))) discard;
  if (uAsLines || !gl_FrontFacing) {
    fragment = vec4(toScreen(uAsLines ? throughHaze(vec3(0.01), vPosition) : earth()), 1.0);
    return;
  }

  Shading shading = shadingAt(0, at);
  vec3 groundNormal = readNormal(shading);
  float cover = vCover * groundNormal.y; // Across the ground, so that a cliff is not a deep cave.
  float apart = smoothstep(0.1, 0.7, abs(cover) / (uSpacing * exp2(float(uLod))));
  Surface surface = Surface(vColor, vWeights, normalize(vNormal));
  if (uIsChunk) apart = max(apart, 1.0 - smoothstep(0.6, 0.9, dot(surface.normal, groundNormal)));
  if (uJoinsClipmap) {
    // Where a chunk is the plain ground, it must look like the rings beside it.
    surface = Surface(mix(readRaster(uColors, shading).rgb, surface.color, apart),
                      (1.0 - apart) * readWeights(shading) + apart * surface.weights,
                      normalize(mix(groundNormal, surface.normal, apart)));
  }
  if (uFaceted) surface = facet(cross(across, down));
  else surface = withPatterns(surface, vPosition, across, down);

  float outside = exp(-max(cover - 0.3, 0.0) / 3.5);
  float canopy = uFaceted ? 0.0 : canopyAt(at) * outside;
  vec3 color = underWoodsAndWater(surface.color, shading, vPosition, canopy, outside);
  color *= mix(vec3(1.0), strata(), apart * (1.0 - smoothstep(0.5, 0.9, vNormal.y)));
  // Chunks cast shadows nearby. Beyond that, and deep down, cover alone decides.
  float sun = sunPastObjects(vPosition, (1.0 - 0.85 * canopy) * outside * outside) *
              (1.0 - smoothstep(10.0, 20.0, cover));
  vec2 daylight = daylightAt(at) * vec2(sun, sqrt(outside) * (1.0 - 0.3 * canopy));
  color *= lightOn(surface.normal, daylight) +
           lampOn(surface.normal) * (1.0 - smoothstep(0.25, 0.85, outside));

  if (uBorderMetres > 0.0) {
    float border = borderAt((vPosition - uMeshOrigin).xz, abs(across.xz) + abs(down.xz) + 1e-6);
    color = mix(color, uIsChunk ? vec3(0.0, 1.2, 1.6) : vec3(2.0, 0.25, 0.05), border);
  }
  fragment = finished(color, vPosition);
}
#endif
