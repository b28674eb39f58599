// For programs that fill a tile of one raster from the heights and the water around it.
uniform sampler2DArray uSurfaces;
uniform float uRasterSide;
uniform int uLod;
uniform float uCellMetres;

// How far a texel looks. So many texels of the neighbouring tiles are filled again too.
const int MARGIN = 2;

#ifdef VERTEX
uniform vec3 uTile; // Its first texel and its side.

// A strip of four vertices. The layer wraps around, so nine instances repeat it on every side.
void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  vec2 texel = uTile.xy + mix(vec2(-MARGIN), vec2(MARGIN) + uTile.z, corner);
  vec2 repeat = vec2(gl_InstanceID % 3, gl_InstanceID / 3) - 1.0;
  gl_Position = vec4(2.0 * (texel / uRasterSide + repeat) - 1.0, 0.0, 1.0);
}
#else
// So many texels east and south of the one being filled.
vec2 nearby(sampler2DArray raster, int east, int south) {
  return textureLod(raster, vec3((gl_FragCoord.xy + vec2(east, south)) / uRasterSide, uLod), 0.0).xy;
}
#endif
