// Reads the rasters of terrain.js and the maps of daylight.js.
const int MAX_LODS = 17;

uniform sampler2DArray uSurfaces; // Ground and water heights.
uniform sampler2DArray uDepths;   // Of the water; negative on land.
uniform sampler2DArray uColors;
uniform sampler2DArray uNormals;
uniform sampler2DArray uWeights; // weights.png for one pack, and materials.png for more.
uniform int uPackCount;          // Materials go in packs of four.
uniform float uRasterSide;
uniform int uLodCount;
uniform vec4 uLods[MAX_LODS]; // The origin's texel, the distance loaded, and 1 / 2^lod.
uniform float uRingReach;     // In cells of the ring.

uniform sampler2DArray uDaylight;
uniform vec2 uDaylightCorners[MAX_LODS];
uniform float uDaylightSide;

vec2 texelOf(int lod, vec2 at) {
  return at * uLods[lod].w + uLods[lod].xy;
}

vec3 rasterPoint(int lod, vec2 at) {
  return vec3((texelOf(lod, at) + 0.5) / uRasterSide, lod);
}

// Heights on the triangles of one lod.
vec2 surfacesOf(int lod, vec2 at) {
  vec2 texel = texelOf(lod, at);
  vec2 within = fract(texel);
  vec3 corner = vec3((floor(texel) + 0.5) / uRasterSide, lod);
  vec3 next = vec3(vec2(1.0 / uRasterSide), 0.0);
  bool southEast = within.x + within.y > 1.0;
  vec2 apex = textureLod(uSurfaces, southEast ? corner + next : corner, 0.0).xy;
  vec2 east = textureLod(uSurfaces, corner + next.xzz, 0.0).xy;
  vec2 south = textureLod(uSurfaces, corner + next.zyz, 0.0).xy;
  vec2 share = southEast ? 1.0 - within.yx : within;
  return apex + (east - apex) * share.x + (south - apex) * share.y;
}

// How much of a lod is used at a distance: all of it inside, none at its edge.
float lodShare(int lod, float distance, float edge) {
  if (lod == uLodCount - 1) return 1.0;
  return edge <= 0.0 ? 0.0 : 1.0 - smoothstep(0.7 * edge, edge, distance);
}

// The heights as drawn. A ring has faded wholly into the next by its edge, so both compute the
// same height there and no crack opens. Missing tiles fade into a coarser lod in the same way.
vec2 drawnSurfaces(int firstLod, vec2 at) {
  float distance = lodDistance(at);
  vec2 sum = vec2(0.0);
  float left = 1.0;
  for (int lod = firstLod; lod < uLodCount && left > 0.0; lod++) {
    float share = lodShare(lod, distance, min(uRingReach / uLods[lod].w, uLods[lod].z));
    if (share > 0.0) sum += left * share * surfacesOf(lod, at);
    left *= 1.0 - share;
  }
  return sum;
}

// The finest lod from `lod` up that is loaded at a distance.
int loadedLod(int lod, float distance) {
  while (lod < uLodCount - 1 && distance >= uLods[lod].z) lod++;
  return lod;
}

// Two lods to shade a point from. Rasters reach farther than rings, so they are often finer.
struct Shading {
  vec3 fine;
  vec3 coarse;
  float fineShare;
};

Shading shadingAt(int firstLod, vec2 at) {
  float distance = lodDistance(at);
  int fine = loadedLod(max(firstLod, 0), distance);
  int coarse = loadedLod(min(fine + 1, uLodCount - 1), distance);
  float share = lodShare(fine, distance, uLods[fine].z);
  return Shading(rasterPoint(fine, at), rasterPoint(coarse, at), share);
}

vec4 readRaster(sampler2DArray raster, Shading shading) {
  vec4 fine = textureLod(raster, shading.fine, 0.0);
  if (shading.fineShare == 1.0) return fine;
  return mix(textureLod(raster, shading.coarse, 0.0), fine, shading.fineShare);
}

vec3 readNormal(Shading shading) {
  return normalize(readRaster(uNormals, shading).xyz * 2.0 - 1.0);
}

// All the weight for one material.
mat4 onlyMaterial(float index) {
  vec4 apart = vec4(0.0, 1.0, 2.0, 3.0) - round(255.0 * index);
  return mat4(equal(apart, vec4(0.0)), equal(apart, vec4(-4.0)), equal(apart, vec4(-8.0)),
              equal(apart, vec4(-12.0)));
}

// Indices cannot be filtered, so each of the four texels becomes weights first.
mat4 strongestWeights(vec3 point) {
  vec2 texel = point.xy * uRasterSide - 0.5;
  mat4 weights = mat4(0.0);
  for (int corner = 0; corner < 4; corner++) {
    vec2 offset = vec2(corner & 1, corner >> 1);
    vec2 nearness = 1.0 - abs(fract(texel) - offset);
    vec2 place = mod(floor(texel) + offset + 0.5, uRasterSide);
    vec3 two = texelFetch(uWeights, ivec3(place, point.z), 0).xyz;
    weights += nearness.x * nearness.y *
               ((1.0 - two.z) * onlyMaterial(two.x) + two.z * onlyMaterial(two.y));
  }
  return weights;
}

// A column for each pack.
mat4 readWeights(Shading shading) {
  if (uPackCount == 1) {
    vec3 three = readRaster(uWeights, shading).xyz;
    vec4 four = vec4(three, max(1.0 - three.x - three.y - three.z, 0.0));
    return mat4(four, vec4(0.0), vec4(0.0), vec4(0.0));
  }
  mat4 fine = strongestWeights(shading.fine);
  if (shading.fineShare == 1.0) return fine;
  return shading.fineShare * fine + (1.0 - shading.fineShare) * strongestWeights(shading.coarse);
}

// The finest ring that reaches a point.
int ringAt(vec2 at) {
  float rings = floor(log2(max(lodDistance(at) / uRingReach, 0.5))) + 1.0;
  return min(int(rings), uLodCount - 1);
}

vec2 daylightOf(int lod, vec2 at) {
  vec2 texel = (at - uDaylightCorners[lod]) * uLods[lod].w + 0.5;
  return textureLod(uDaylight, vec3(texel / uDaylightSide, lod), 0.0).xy;
}

// The shares of the sun and of the sky that the terrain lets through.
vec2 daylightAt(vec2 at) {
  float distance = lodDistance(at);
  int lod = loadedLod(ringAt(at), distance);
  float share = lodShare(lod, distance, min(uRingReach / uLods[lod].w, uLods[lod].z));
  vec2 fine = daylightOf(lod, at);
  return share == 1.0 ? fine : mix(daylightOf(lod + 1, at), fine, share);
}
