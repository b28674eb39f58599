// The velocity of the water along x and z, in metres a second, as two bytes. Rest is exact.
const float FASTEST_CURRENT = 3.0;

vec2 packCurrent(vec2 velocity) {
  return (128.0 + 127.0 * velocity / FASTEST_CURRENT) / 255.0;
}

vec2 unpackCurrent(vec2 bytes) {
  return (255.0 * bytes - 128.0) / 127.0 * FASTEST_CURRENT;
}
