// Reads one tile's objects from the texture that objects.js packs them in.
uniform sampler2D uObjects;
uniform vec3 uTileOrigin;
uniform float uFraction; // Of all objects, the share that this lod lists.

const int OBJECTS_PER_ROW = 256;

struct Object {
  vec3 position;
  float radius;
  float yaw;
  float model;
  float middle;   // The height of the model's middle, in radii.
  float halfSize; // Of its sprite, in radii.
  float crown;    // The radius of its crown, in radii; 0 for what does not make woods.
  bool placed;    // By a stroke. Coarse lods list all such, so it stands only for itself.
};

Object readObject(int index) {
  ivec2 texel = ivec2(3 * (index % OBJECTS_PER_ROW), index / OBJECTS_PER_ROW);
  vec4 place = texelFetch(uObjects, texel, 0);
  vec4 look = texelFetch(uObjects, texel + ivec2(1, 0), 0);
  vec4 more = texelFetch(uObjects, texel + ivec2(2, 0), 0);
  return Object(uTileOrigin + place.xyz, place.w, look.x, look.y, look.z, look.w, more.x,
                more.y > 0.0);
}
