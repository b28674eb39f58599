// Unlit models, for the shadow map and for the pictures that sprites show.
#include "frame.glsl"
#include "mesh.glsl"

#ifdef VERTEX
void main() {
  placeVertex();
}
#else
void main() {
  fragment = vec4(surfaceColor(), 1.0);
}
#endif
