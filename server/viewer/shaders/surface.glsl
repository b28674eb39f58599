// How the ground looks, whether it is drawn from heights or from meshes.
#include "atmosphere.glsl"
#include "fade.glsl"
#include "shade.glsl"
#include "volume.glsl"

uniform sampler2DArray uPatterns;
uniform mat4 uMaterialColors[4]; // These four are by the pack.
uniform vec4 uTones[4];
uniform vec4 uBumps[4];
uniform vec4 uFarShares[4];
uniform vec4 uCursor; // The brush's position and radius, which is 0 without one.

// Each pattern is laid at four sizes, which share no factor so that the repeats do not line up.
const vec4 REPEATS_PER_METRE = vec4(367.0 / 1024.0, 47.0 / 1024.0, 193.0 / 32768.0, 23.0 / 32768.0);
const vec3 WOODS = vec3(0.035, 0.062, 0.024);
const vec3 ABSORPTION_PER_METRE = vec3(0.55, 0.17, 0.12);

struct Surface {
  vec3 color;
  mat4 weights;
  vec3 normal;
};

// For each material of a pack, its tone and the slope of its bumps.
struct Detail {
  vec4 tone;
  mat3x4 slope;
};

// Adds one size of the patterns, projected along each axis that the ground faces.
void addPattern(inout Detail detail, int pack, vec3 point, float mip, vec3 facing, vec4 strength) {
  for (int axis = 0; axis < 3; axis++) {
    if (facing[axis] == 0.0) continue;
    vec2 uv = axis == 0 ? point.zy : axis == 1 ? point.xz : point.xy;
    vec4 share = 2.0 * strength * facing[axis];
    detail.tone += share * (textureLod(uPatterns, vec3(uv, 3 * pack), mip) - 0.5);
    vec4 alongU = share * (textureLod(uPatterns, vec3(uv, 3 * pack + 1), mip) - 0.5);
    vec4 alongV = share * (textureLod(uPatterns, vec3(uv, 3 * pack + 2), mip) - 0.5);
    if (axis == 0) detail.slope[2] += alongU;
    else detail.slope[0] += alongU;
    if (axis == 1) detail.slope[2] += alongV;
    else detail.slope[1] += alongV;
  }
}

Detail detailAt(int pack, vec3 position, vec3 normal, float pixelMetres) {
  vec3 facing = normal * normal;
  facing = max(facing * facing - 0.04, 0.0);
  facing /= facing.x + facing.y + facing.z;
  Detail detail = Detail(vec4(0.0), mat3x4(0.0));
  for (int size = 0; size < 4; size++) {
    float mip = log2(pixelMetres * REPEATS_PER_METRE[size] * 256.0);
    // Too small a pattern shows only its repeats, and too large a one only its texels.
    float shown = (1.0 - smoothstep(2.0, 4.5, mip));
    if (size > 0) shown *= smoothstep(-6.0, -1.0, mip);
    if (shown == 0.0) continue;
    vec3 point = position + (size < 2 ? uEyeInFinePattern : uEyeInPattern);
    vec4 strength = shown * (size < 2 ? vec4(1.0 - 0.3 * float(size)) : uFarShares[pack]);
    addPattern(detail, pack, point * REPEATS_PER_METRE[size], mip, facing, strength);
  }
  return detail;
}

// Lays the materials' patterns over a surface. `across` and `down` span a pixel.
Surface withPatterns(Surface plain, vec3 position, vec3 across, vec3 down) {
  vec3 normal = plain.normal;
  float pixelMetres = 0.6 * sqrt(length(across) * length(down)) + 1e-5;
  vec3 plainColor = vec3(0.0), frayedColor = vec3(0.0), slope = vec3(0.0);
  float tone = 0.0, total = 1e-9;

  for (int pack = 0; pack < uPackCount; pack++) {
    vec4 weights = plain.weights[pack];
    if (weights == vec4(0.0)) continue;
    Detail detail = detailAt(pack, position, normal, pixelMetres);
    // Where materials meet, the one whose pattern stands higher wins, which frays the border.
    vec4 frayed = weights * exp2(1.8 * detail.tone);
    frayed *= frayed;
    total += dot(frayed, vec4(1.0));
    plainColor += (uMaterialColors[pack] * weights).rgb;
    frayedColor += (uMaterialColors[pack] * frayed).rgb;
    tone += dot(frayed * uTones[pack], detail.tone);
    slope += (frayed * uBumps[pack]) * detail.slope;
  }
  vec3 shift = (frayedColor / total + 0.02) / (plainColor + 0.02);
  vec3 color = plain.color * shift * exp2(tone / total * vec3(1.6, 1.4, 1.25));
  slope /= total;
  return Surface(color, plain.weights, normalize(normal - (slope - normal * dot(slope, normal))));
}

// Darkens far woods and wet ground. `outside` is 0 deep under the rock, where there are neither.
vec3 underWoodsAndWater(vec3 color, Shading shading, vec3 position, float canopy, float outside) {
  color = mix(color, WOODS, 0.8 * canopy * smoothstep(150.0, 1500.0, length(position)));
  float depth = readRaster(uDepths, shading).x;
  color *= mix(1.0, 0.62, outside * smoothstep(-0.15, 0.0, depth));
  return color * exp(-ABSORPTION_PER_METRE * outside * max(depth, 0.0));
}

// The pixel for a lit colour, with the brush's cursor over it.
vec4 finished(vec3 color, vec3 position) {
  color = toScreen(throughHaze(color, position));
  if (uCursor.w > 0.0) {
    float fromRim = distance(position, uCursor.xyz) - uCursor.w;
    float width = max(0.004 * length(position), 0.015 * uCursor.w);
    float rim = 1.0 - smoothstep(0.5 * width, width, abs(fromRim));
    color = mix(color, vec3(1.0, 0.86, 0.3), max(rim, fromRim < 0.0 ? 0.14 : 0.0));
  }
  return vec4(color, 1.0);
}
