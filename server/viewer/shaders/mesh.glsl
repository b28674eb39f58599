// The vertices of a model, as mesh-builder.js writes them and object-renderer.js places them.
varying vec3 vPosition;
varying vec3 vNormal;
centroid varying vec3 vColor;
varying vec3 vLeaf; // A point in the foliage textures; a negative layer is a solid surface.

#ifdef VERTEX
layout(location = 0) in vec3 aPosition;
layout(location = 1) in vec3 aNormal;
layout(location = 2) in vec3 aColor;
layout(location = 3) in vec3 aLeaf;
layout(location = 4) in vec4 aPlace; // Position and radius.
layout(location = 5) in float aYaw;

void placeVertex() {
  mat3 turn = mat3(cos(aYaw), 0.0, -sin(aYaw), 0.0, 1.0, 0.0, sin(aYaw), 0.0, cos(aYaw));
  vPosition = aPlace.xyz + turn * aPosition * aPlace.w;
  vNormal = turn * aNormal;
  vColor = aColor;
  vLeaf = aLeaf;
  gl_Position = uProjection * vec4(vPosition, 1.0);
}
#else
uniform sampler2DArray uFoliage;

// The surface's colour. Discards the gaps between leaves.
vec3 surfaceColor() {
  vec4 leaf = texture(uFoliage, vLeaf, -0.5);
  if (vLeaf.z < -0.5) return vColor;
  if (leaf.a < 0.4) discard;
  return vColor * leaf.rgb / leaf.a;
}
#endif
