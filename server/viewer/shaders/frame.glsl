// What every shader knows of the frame. A `position` is in metres from the eye; an `at` is x and z
// in lod-0 samples from the floating origin.
uniform mat4 uProjection;
uniform vec3 uSun;
uniform vec2 uEyeAt;
uniform float uEyeHeight;
uniform float uAltitude; // Above the ground, in lod-0 samples.
uniform float uSpacing;
uniform float uSeconds;
uniform vec3 uEyeInPattern;     // The eye's place in a cube of 32,768 m that repeats.
uniform vec3 uEyeInFinePattern; // The same for 1,024 m.

const float PI = 3.14159265;

vec2 atOf(vec3 position) {
  return uEyeAt + position.xz / uSpacing;
}

vec3 positionOf(vec2 at, float height) {
  vec2 metres = (at - uEyeAt) * uSpacing;
  return vec3(metres.x, height - uEyeHeight, metres.y);
}

// Lods fill nested squares around the eye.
float squareDistance(vec2 at) {
  vec2 offset = abs(at - uEyeAt);
  return max(offset.x, offset.y);
}

// The distance that picks a lod: from high up, even the ground below is far.
float lodDistance(vec2 at) {
  return max(squareDistance(at), uAltitude);
}

// Four numbers in [0, 1) from three integers.
vec4 random4(ivec3 seed) {
  uint bits = uint(seed.x) * 0x9e3779b1u + uint(seed.y) * 0x85ebca77u + uint(seed.z) * 0xc2b2ae3du;
  bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
  bits = (bits ^ (bits >> 12)) * 0x297a2d39u;
  bits ^= bits >> 15;
  return vec4((uvec4(bits) >> uvec4(0, 8, 16, 24)) & 255u) / 256.0;
}

#ifdef VERTEX
const vec4 NOT_DRAWN = vec4(0.0, 0.0, 2.0, 1.0);

// Three vertices make a triangle that covers the screen.
vec2 screenCorner() {
  return vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
}
#endif
