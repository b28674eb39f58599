// Blades of grass near the eye, on a grid that is anchored in the world. An instance is one blade
// of every tuft.
#include "frame.glsl"

varying vec3 vColor;

#ifdef VERTEX
#include "terrain.glsl"
#include "atmosphere.glsl"
#include "shade.glsl"
#include "volume.glsl"

uniform int uTuftsPerSide;
uniform mat4 uBlades; // How thickly each material is grown over.

const float TUFT_METRES = 0.25;

void main() {
  gl_Position = NOT_DRAWN;
  vColor = vec3(0.0);
  int tuft = gl_VertexID / 3;
  int corner = gl_VertexID % 3;
  ivec2 cell = ivec2(uEyeInFinePattern.xz / TUFT_METRES) - uTuftsPerSide / 2 +
               ivec2(tuft % uTuftsPerSide, tuft / uTuftsPerSide);
  vec4 place = random4(ivec3(cell & 4095, gl_InstanceID));
  vec2 metres = (vec2(cell) + place.xy) * TUFT_METRES - uEyeInFinePattern.xz;
  vec2 at = uEyeAt + metres / uSpacing;
  float distance = length(vec3(metres, uAltitude * uSpacing));
  float grown = 1.0 - smoothstep(0.25, 1.0, distance / (0.5 * TUFT_METRES * float(uTuftsPerSide)));
  if (grown == 0.0) return;

  vec3 position = positionOf(at, drawnSurfaces(0, at).x);
  vec4 root = uProjection * vec4(position, 1.0);
  if (abs(root.x) > root.w + 1.0) return;
  // No grass hangs over a cave's mouth, or a pit.
  if (ownerAt(at, 0.0) == 0 && abs(topAt(at) - surfacesOf(0, round(at)).x) > 0.1 * uSpacing) return;
  Shading shading = shadingAt(0, at);
  float thickness = dot(matrixCompMult(readWeights(shading), uBlades) * vec4(1.0), vec4(1.0));
  if (place.z >= thickness * thickness || readRaster(uDepths, shading).x > -0.05) return;

  vec4 shape = random4(ivec3(cell & 4095, gl_InstanceID + 64));
  float lush = textureLod(uNoise, vec3((metres + uEyeInFinePattern.xz) / 16.0, 0.0), 0.0).x;
  float height = grown * (0.08 + 0.5 * lush * lush * (0.3 + shape.x));
  vec3 side = vec3(cos(place.w * 2.0 * PI), 0.0, sin(place.w * 2.0 * PI));
  vec3 color = readRaster(uColors, shading).rgb;
  if (corner == 2) {
    position += height * vec3(shape.y - 0.5, 1.0, shape.z - 0.5);
    color *= mix(vec3(1.0, 1.25, 0.9), vec3(2.1, 1.7, 1.2), shape.w * shape.w);
  } else {
    position += side * (0.009 + 0.0014 * distance) * (corner == 0 ? -1.0 : 1.0);
    color *= 0.7;
  }
  vec3 normal = normalize(readNormal(shading) + 0.3 * side);
  color *= lightOn(normal, underObjects(daylightAt(at), position, canopyAt(at)));
  vColor = toScreen(color);
  gl_Position = uProjection * vec4(position, 1.0);
}
#else
void main() {
  fragment = vec4(vColor, 1.0);
}
#endif
