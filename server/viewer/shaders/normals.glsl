// What normal.png would hold, from the heights.
#include "derived.glsl"

#ifndef VERTEX
// The most by which the steps of height.png?step=auto can falsify a slope across two cells.
const float ROUNDING = 1.0 / 64.0;

float heightAt(int east, int south) {
  return nearby(uSurfaces, east, south).x;
}

void main() {
  vec2 fall = vec2(heightAt(-1, 0) - heightAt(1, 0), heightAt(0, -1) - heightAt(0, 1));
  fall /= 2.0 * uCellMetres;

  // Those steps would show as terraces on gentle ground. The slope of a wider square has none, and
  // is believed where the rounding can explain the difference.
  float falling = heightAt(-2, -2) - heightAt(2, 2);
  float rising = heightAt(-2, 2) - heightAt(2, -2);
  vec2 wide = vec2(heightAt(-2, 0) - heightAt(2, 0), heightAt(0, -2) - heightAt(0, 2));
  wide = (wide + falling + vec2(rising, -rising)) / (12.0 * uCellMetres);
  fall = mix(wide, fall, smoothstep(0.5 * ROUNDING, 1.5 * ROUNDING, abs(wide - fall)));

  fragment = vec4(normalize(vec3(fall.x, 1.0, fall.y)) * 0.5 + 0.5, 1.0);
}
#endif
