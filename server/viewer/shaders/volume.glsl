// Reads the maps of volume.js.
uniform sampler2DArray uOwners;
uniform vec2 uOwnersCorner;
uniform sampler2DArray uTops;
uniform vec2 uTopsOrigin;

const float CHUNK_CELLS = 32.0;
// The height field overlaps the chunks by this many of their cells, which closes the seam.
const float OVERLAP_CELLS = 0.6;

// The lod whose chunks are drawn at a point, or -1 for the height field, at one step of a fade.
int ownerAt(vec2 at, float fadeStep) {
  vec2 point = (at - uOwnersCorner) / CHUNK_CELLS / vec2(textureSize(uOwners, 0).xy);
  if (point != clamp(point, 0.0, 1.0)) return -1;
  vec4 owners = round(255.0 * textureLod(uOwners, vec3(point, 0.0), 0.0));
  int lod = fadeStep < owners.x ? 0 : fadeStep < owners.y ? 1 : fadeStep < owners.z ? 2 : 3;
  return (int(owners.w) >> lod & 1) == 1 ? lod : -1;
}

bool showsHeightField(vec2 at, float fadeStep) {
  int owner = ownerAt(at, fadeStep);
  if (owner < 0) return true;
  vec2 reach = OVERLAP_CELLS * exp2(float(owner)) * vec2(1.0, -1.0);
  return ownerAt(at + reach.xx, fadeStep) < 0 || ownerAt(at + reach.xy, fadeStep) < 0 ||
         ownerAt(at + reach.yx, fadeStep) < 0 || ownerAt(at + reach.yy, fadeStep) < 0;
}

// The height of the highest rock over the nearest sample, where lod 0 is the owner.
float topAt(vec2 at) {
  vec2 point = (at + uTopsOrigin + 0.5) / vec2(textureSize(uTops, 0).xy);
  return textureLod(uTops, vec3(point, 0.0), 0.0).x;
}
