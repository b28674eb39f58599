// Draws chunks into the shadow map.
#ifdef VERTEX
layout(location = 0) in vec3 aPosition;

uniform mat4 uProjection;
uniform vec3 uMeshOrigin;

void main() {
  gl_Position = uProjection * vec4(uMeshOrigin + aPosition, 1.0);
}
#else
void main() {
  fragment = vec4(0.0);
}
#endif
