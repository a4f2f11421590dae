// Dry sand with the wind's ripples, which turns dark and smooth where the waves reach.
#include "noise.glsl"

const vec3 DRY_SAND = vec3(0.62, 0.49, 0.31);

void change_surface(inout Surface surface, Fragment fragment) {
#ifdef FRAGMENT_STAGE
    vec2 point = fragment.bind_position.xz;
    float pixel = length(fwidth(point));
    float patches = noise(point * 0.7), lumps = noise(point * 4.0);
    float wetness = 1.0 - smoothstep(0.08, 0.15, fragment.bind_position.y + 0.03 * patches);
    float grain = (noise(point * 90.0) - 0.5) * (1.0 - smoothstep(0.004, 0.02, pixel));
    float relief = (1.0 - wetness) * (1.0 - smoothstep(0.02, 0.25, pixel));
    float ripple = sin(dot(point, vec2(9.0, 27.0)) + 14.0 * patches + 4.0 * lumps);
    vec2 slope = vec2(0.03, 0.09) * ripple * patches + 0.16 * (lumps - 0.5);
    surface.normal = normalize(surface.normal + relief * vec3(slope.x, 0.0, slope.y));
    surface.base_color = mix(DRY_SAND, WET_SAND, wetness) * (0.95 + 0.1 * patches + 0.16 * grain);
    surface.roughness = mix(1.0, 0.45, wetness);
#endif
}
