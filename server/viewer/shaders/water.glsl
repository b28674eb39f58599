// Seas, lakes and rivers, on the same rings as the ground and blended over it.
#include "frame.glsl"
#include "terrain.glsl"
#include "clipmap.glsl"

#ifdef VERTEX
void main() {
  float level = placeVertex().y;
  vPosition = positionOf(vAt, level);
  // Far water is drawn a little nearer than it is, so that neither the depth buffer's rounding
  // nor a coarse ring buries it. The depth raster draws the shore.
  float nearer = 1.0 - 0.015 * smoothstep(40.0, 600.0, length(vPosition));
  gl_Position = uProjection * vec4(vPosition * nearer, 1.0);
}
#else
#include "atmosphere.glsl"
#include "current.glsl"
#include "shade.glsl"

uniform sampler2DArray uCurrents;

const vec3 SHALLOW = vec3(0.02, 0.13, 0.125);
const vec3 DEEP = vec3(0.005, 0.036, 0.07);
const int REFLECTION_STEPS = 22;
const float CARRY_SECONDS = 2.5;

// One size of ripples: their slope along x and z, and their height.
vec3 ripples(vec2 metres, float repeatsPerMetre, vec2 drift, float pixelMetres) {
  vec2 point = metres * repeatsPerMetre + drift * uSeconds;
  float mip = log2(pixelMetres * repeatsPerMetre * 256.0);
  return vec3(textureLod(uNoise, vec3(point, 1.0), mip).y,
              textureLod(uNoise, vec3(point, 2.0), mip).y,
              textureLod(uNoise, vec3(point, 0.0), mip).y) * 2.0 - 1.0;
}

// The two smaller sizes. The wind drives them only where no current does.
vec3 smallRipples(vec2 metres, float pixelMetres, float wind) {
  return ripples(metres, 171.0 / 1024.0, wind * vec2(0.031, 0.017), pixelMetres) +
         ripples(metres, 37.0 / 1024.0, wind * vec2(-0.011, 0.007), pixelMetres);
}

// An uneven current would stretch ripples without end. So two sets take turns, and each starts
// afresh while the other shows. After Vlachos, "Water Flow in Portal 2" (2010).
vec3 carriedRipples(vec2 metres, float pixelMetres, vec2 current) {
  vec2 age = fract(uSeconds / CARRY_SECONDS + vec2(0.0, 0.5)) - 0.5;
  vec2 share = normalize(0.5 - abs(age));
  return share.x * smallRipples(metres - current * age.x * CARRY_SECONDS, pixelMetres, 0.0) +
         share.y * smallRipples(metres - current * age.y * CARRY_SECONDS + 11.0, pixelMetres, 0.0);
}

// The land or sky that a ray from the surface meets.
vec3 reflection(vec3 ray) {
  float metres = 3.0 + 0.02 * length(vPosition);
  float lastMetres = 0.0;
  float lastClearance = 0.0;
  for (int i = 0; i < REFLECTION_STEPS && metres < 0.3 * uViewMetres; i++) {
    vec3 position = vPosition + ray * metres;
    vec2 at = atOf(position);
    int lod = loadedLod(ringAt(at), lodDistance(at));
    float clearance = position.y + uEyeHeight - surfacesOf(lod, at).x;
    if (clearance < 0.0) {
      float crossing = lastClearance / (lastClearance - clearance);
      position = vPosition + ray * mix(lastMetres, metres, crossing);
      at = atOf(position);
      Shading shading = shadingAt(lod, at);
      vec3 color = readRaster(uColors, shading).rgb * (1.0 - 0.75 * canopyAt(at));
      return throughHaze(color * lightOn(readNormal(shading), daylightAt(at)), position);
    }
    lastMetres = metres;
    lastClearance = clearance;
    metres *= 1.42;
  }
  return cloudySky(ray);
}

void main() {
  vec3 across = dFdx(vPosition);
  vec3 down = dFdy(vPosition);
  Shading shading = shadingAt(vLod - 2, vAt);
  float depth = readRaster(uDepths, shading).x;
  float shore = smoothstep(0.0, 0.06 + min(fwidth(depth), 0.5), depth);
  if (shore == 0.0) discard;

  // A river that falls steeply runs rough and white. Far rings are too coarse to tell.
  float distance = length(vPosition);
  float fall = length(normalize(cross(across, down)).xz);
  float rapids = smoothstep(0.06, 0.5, fall) * (1.0 - smoothstep(100.0, 300.0, distance));
  float pixelMetres = sqrt(length(across) * length(down)) + 1e-5;
  vec2 metres = vPosition.xz + uEyeInFinePattern.xz;
  vec2 current = unpackCurrent(readRaster(uCurrents, shading).xy);
  float running = smoothstep(0.05, 0.3, length(current));
  vec3 small = vec3(0.0);
  if (running < 1.0) small += (1.0 - running) * smallRipples(metres, pixelMetres, 1.0);
  if (running > 0.0) small += running * carriedRipples(metres, pixelMetres, current);
  vec2 slope = small.xy + 0.6 * ripples(metres, 5.0 / 1024.0, vec2(0.002, -0.003), pixelMetres).xy;
  vec3 normal = normalize(vec3(slope * (0.1 + 0.1 * running + 0.4 * rapids), 1.0)).xzy;

  vec3 incoming = vPosition / distance;
  vec3 ray = reflect(incoming, normal);
  ray.y = max(abs(ray.y), 0.012);
  float mirrored = 0.03 + 0.85 * pow(1.0 - abs(dot(incoming, normal)), 4.0);
  vec2 daylight = underObjects(daylightAt(vAt), vPosition, 0.0);
  vec3 light = lightOn(vec3(0.0, 1.0, 0.0), daylight);
  float murk = 1.0 - exp(-depth * (0.3 + 0.002 * distance));
  vec3 body = mix(SHALLOW, DEEP, 1.0 - exp(-0.16 * depth)) * light;

  float alpha = mix(murk, 1.0, mirrored);
  vec3 color = (body * murk * (1.0 - mirrored) + reflection(ray) * mirrored) / alpha;
  float toSun = max(dot(ray, uSun), 0.0);
  float glint = daylight.x * (pow(toSun, 900.0) + 0.04 * pow(toSun, 40.0));
  // Flecks of foam show the current even from straight above, where little is mirrored.
  float flecks = 0.08 * length(current) * smoothstep(0.2, 0.8, small.z + small.x);
  float foam = max(0.7 * rapids * smoothstep(-0.1, 0.25, small.x + small.y), flecks);
  color = mix(color + 3.0 * glint * sunColor(), 0.7 * light, foam);
  alpha = shore * mix(alpha, 1.0, min(glint + foam, 1.0));
  fragment = vec4(toScreen(throughHaze(color, vPosition)), 1.0) * alpha;
}
#endif
