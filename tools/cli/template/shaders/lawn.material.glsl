// Grass, with rings of flagstones that it has half overgrown.
#include "noise.glsl"

const vec3 DRY_GRASS = vec3(0.2, 0.23, 0.06);
const vec3 FLAGSTONE = vec3(0.36, 0.32, 0.27);
// Metres.
const float PAVED_RADIUS = 8.0;
const float JOINT_WIDTH = 0.04;

void change_surface(inout Surface surface, Fragment fragment) {
    vec3 point = fragment.bind_position;
    float radius = length(point.xz), ring = floor(radius);
    float around = (atan(point.z, point.x + 1e-6) / (2.0 * PI) + 0.5) * (5.0 * ring + 3.0);
    vec2 to_joint = 0.5 - abs(fract(vec2(radius, around)) - 0.5);
    float luck = bumps(3.0 * vec3(ring, floor(around), 0.0));

    float tufts = 0.4 * bumps(0.9 * point) + 0.35 * bumps(4.7 * point) + 0.25 * bumps(17.0 * point);
    float width = JOINT_WIDTH * tufts * (1.0 + 0.04 * radius * radius);
    float paved = smoothstep(width - 0.015, width + 0.015, min(to_joint.x, to_joint.y));
    // Toward the rim, more and more stones are missing.
    paved *= step(ring, PAVED_RADIUS * (0.6 + 0.8 * luck));
    vec3 grass = mix(MOSS, DRY_GRASS, 0.5 * bumps(0.17 * point) + 0.5 * tufts) * (0.6 + 0.8 * tufts);
    surface.base_color = mix(grass, FLAGSTONE * (0.6 + 0.4 * luck + 0.4 * tufts), paved);
}
