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
#include "shade.glsl"

const vec3 SHALLOW = vec3(0.02, 0.13, 0.125);
const vec3 DEEP = vec3(0.005, 0.036, 0.07);
const int REFLECTION_STEPS = 22;

vec2 rippleSlope(vec2 metres, float repeatsPerMetre, vec2 drift, float pixelMetres) {
  vec2 point = metres * repeatsPerMetre + drift * uSeconds;
  float mip = log2(pixelMetres * repeatsPerMetre * 256.0);
  return vec2(textureLod(uNoise, vec3(point, 1.0), mip).y,
              textureLod(uNoise, vec3(point, 2.0), mip).y) * 2.0 - 1.0;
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
  float depth = readRaster(uDepths, shadingAt(vLod - 2, vAt)).x;
  float shore = smoothstep(0.0, 0.06 + min(fwidth(depth), 0.5), depth);
  if (shore == 0.0) discard;

  // A river that falls steeply runs rough and white. Far rings are too coarse to tell.
  float distance = length(vPosition);
  float fall = length(normalize(cross(across, down)).xz);
  float rapids = smoothstep(0.06, 0.5, fall) * (1.0 - smoothstep(100.0, 300.0, distance));
  float pixelMetres = sqrt(length(across) * length(down)) + 1e-5;
  vec2 metres = vPosition.xz + uEyeInFinePattern.xz;
  vec2 fine = rippleSlope(metres, 171.0 / 1024.0, vec2(0.031, 0.017), pixelMetres);
  vec2 slope = fine + rippleSlope(metres, 37.0 / 1024.0, vec2(-0.011, 0.007), pixelMetres) +
               0.6 * rippleSlope(metres, 5.0 / 1024.0, vec2(0.002, -0.003), pixelMetres);
  vec3 normal = normalize(vec3(slope * (0.1 + 0.5 * rapids), 1.0)).xzy;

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
  float foam = 0.7 * rapids * smoothstep(-0.1, 0.25, fine.x + fine.y);
  color = mix(color + 3.0 * glint * sunColor(), 0.7 * light, foam);
  alpha = shore * mix(alpha, 1.0, min(glint + foam, 1.0));
  fragment = vec4(toScreen(throughHaze(color, vPosition)), 1.0) * alpha;
}
#endif
