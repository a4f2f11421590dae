// Weathers the stones, and lets moss climb them from the ground.
#include "noise.glsl"

void change_surface(inout Surface surface, Fragment fragment) {
    vec3 point = fragment.bind_position;
    float stain = 0.7 * bumps(point) + 0.3 * bumps(4.3 * point);
    float moss = smoothstep(0.5, 0.75, stain - 0.12 * point.y);
    surface.base_color = mix(surface.base_color * (0.8 + 0.4 * stain), MOSS, 0.8 * moss);
}
