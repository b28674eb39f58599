// What an object's model and its sprite share, so that one can replace the other unseen.
const vec3 LEAF_GLOW = vec3(0.17, 0.19, 0.08); // Sunlight that comes through leaves.

// A number in [0, 1) of an object's own, the same at every lod.
float objectChance(float yaw) {
  return fract(yaw * 16.0);
}

vec3 objectTint(float yaw) {
  return mix(vec3(0.78, 0.85, 0.88), vec3(1.25, 1.14, 0.98), fract(yaw * 5.0));
}
