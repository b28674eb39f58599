// Sun, sky and haze. Colours are linear until `toScreen`.
uniform sampler2DArray uNoise;
uniform float uViewMetres;
uniform float uHazeFloor; // The height at which the air is thickest.
uniform bool uRoofed;     // Whether there is rock over the eye.

const vec3 ZENITH = vec3(0.075, 0.2, 0.56);
const vec3 HORIZON = vec3(0.5, 0.64, 0.83);
const vec3 HAZE_PER_METRE = vec3(3.0e-5, 4.2e-5, 6.4e-5);
const float HAZE_THINNING_METRES = 2200.0;
const float CLOUD_METRES = 5000.0; // Above the eye, so that no flight ends up in them.

// The inside of the ground, which shows where a tunnel runs on beyond the chunks in reach.
vec3 earth() {
  return uRoofed ? vec3(0.002, 0.003, 0.005) : vec3(0.04, 0.04, 0.03);
}

// A low sun has come through more air, which reddens it.
vec3 sunColor() {
  return vec3(2.55, 2.4, 2.2) * exp(-vec3(0.04, 0.085, 0.17) / (uSun.y + 0.06));
}

float skyBrightness() {
  return mix(0.45, 1.0, smoothstep(0.0, 0.4, uSun.y));
}

vec3 clearSky(vec3 ray) {
  float up = max(ray.y, 0.0);
  float toSun = max(dot(ray, uSun), 0.0);
  vec3 sky = mix(ZENITH, HORIZON, exp(-4.5 * up)) * skyBrightness();
  float glow = 0.13 * pow(toSun, 5.0) * exp(-2.0 * up) + 0.2 * pow(toSun, 70.0);
  return sky + sunColor() * glow;
}

vec3 cloudySky(vec3 ray) {
  vec3 sky = clearSky(ray);
  if (ray.y <= 0.01) return sky;
  vec2 point = (ray.xz * CLOUD_METRES / (ray.y + 0.08) + uEyeInPattern.xz) / 32768.0;
  float shape = textureLod(uNoise, vec3(point, 0.0), 0.0).x;
  float fray = textureLod(uNoise, vec3(point * 5.0, 0.0), 0.0).x - 0.5;
  float sunward = textureLod(uNoise, vec3(point + uSun.xz * 0.012, 0.0), 0.0).x;
  float cover = smoothstep(0.56, 0.8, shape + 0.2 * fray) * smoothstep(0.01, 0.2, ray.y);
  float lit = clamp(0.65 + 4.0 * (shape - sunward), 0.15, 1.0);
  return mix(sky, HORIZON * 0.7 * skyBrightness() + sunColor() * 0.42 * lit, 0.92 * cover);
}

// The light that a matt surface receives, given its shares of sun and sky.
vec3 lightOn(vec3 normal, vec2 daylight) {
  vec3 sky = vec3(0.38, 0.49, 0.7) * skyBrightness() * (0.62 + 0.38 * normal.y);
  vec3 bounce = sunColor() * vec3(0.06, 0.058, 0.04) * (0.8 - 0.5 * normal.y);
  return sunColor() * max(dot(normal, uSun), 0.0) * daylight.x + (sky + bounce) * daylight.y;
}

// The colour after the air between a position and the eye. The last of the view melts into the sky.
vec3 throughHaze(vec3 color, vec3 position) {
  float distance = length(position);
  vec2 ends = max(vec2(0.0, position.y) + uEyeHeight - uHazeFloor, 0.0) / HAZE_THINNING_METRES;
  float rise = ends.y - ends.x;
  float density = abs(rise) < 0.01 ? exp(-ends.x) : (exp(-ends.x) - exp(-ends.y)) / rise;
  vec3 kept = exp(-HAZE_PER_METRE * distance * (0.1 + 0.9 * density));
  float edge = smoothstep(0.6, 0.97, length(position.xz) / uViewMetres);
  vec3 ray = position / distance;
  vec3 air = clearSky(vec3(ray.x, ray.y * edge, ray.z));
  return mix(air, color, kept * (1.0 - edge));
}

// A film-like curve (Narkowicz's fit of ACES), then gamma.
vec3 toScreen(vec3 color) {
  // The curve saturates colours; a little grey takes that back.
  vec3 x = 0.64 * max(mix(color, vec3(dot(color, vec3(0.25, 0.65, 0.1))), 0.14), 0.0);
  return pow(min(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 1.0), vec3(1.0 / 2.2));
}
