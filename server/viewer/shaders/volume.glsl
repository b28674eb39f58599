// Reads the maps of volume.js.
uniform sampler2DArray uOwners;
uniform vec2 uOwnersCorner;
uniform sampler2DArray uTops;
uniform vec2 uTopsOrigin;

const float CHUNK_CELLS = 32.0;
// Neighbours that are meshed differently overlap by this many cells, which closes their seam.
const float OVERLAP_CELLS = 0.6;

// The lod whose chunks are drawn at a point, or -1 for the height field.
int ownerAt(vec2 at) {
  vec2 point = (at - uOwnersCorner) / CHUNK_CELLS / vec2(textureSize(uOwners, 0).xy);
  if (point != clamp(point, 0.0, 1.0)) return -1;
  return int(textureLod(uOwners, vec3(point, 0.0), 0.0).x * 255.0 + 0.5) - 1;
}

// Whether the chunks of a lod, or for -1 the height field, are drawn at a point.
bool isDrawnBy(int lod, vec2 at) {
  int owner = ownerAt(at);
  if (owner == lod) return true;
  vec2 reach = OVERLAP_CELLS * exp2(float(max(owner, lod))) * vec2(1.0, -1.0);
  return ownerAt(at + reach.xx) == lod || ownerAt(at + reach.xy) == lod ||
         ownerAt(at + reach.yx) == lod || ownerAt(at + reach.yy) == lod;
}

// The height of the highest rock over the nearest sample, where lod 0 is the owner.
float topAt(vec2 at) {
  vec2 point = (at + uTopsOrigin + 0.5) / vec2(textureSize(uTops, 0).xy);
  return textureLod(uTops, vec3(point, 0.0), 0.0).x;
}
