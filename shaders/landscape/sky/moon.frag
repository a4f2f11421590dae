#version 460
// The moon's disc, with its seas and its phase, and the halo around it.
#include "moon.glsl"

// In the moon's radii.
layout(location = 0) in vec2 offset;
layout(location = 1) in vec3 ray;
layout(location = 0) out vec4 target;

const float EARTHSHINE = 0.004;

void main() {
    float radius = length(offset);
    float disc = clamp((1.0 - radius) / max(fwidth(radius), 1e-4) + 0.5, 0.0, 1.0);
    vec3 normal = vec3(offset, sqrt(max(1.0 - radius * radius, 0.0)));
    vec4 marks = textureLod(noise, offset * (0.3 / (1.0 + normal.z)) + 0.37, 0.0);
    float albedo = mix(0.36, 1.0, smoothstep(0.36, 0.58, marks.b)) * (0.7 + 0.6 * marks.a);
    // Dust scatters light back, so the lit side is about as bright at its edge as in its middle.
    float lit = smoothstep(-0.08, 0.25, dot(normal, moon_light) + 0.25 * pow(max(moon_light.z, 0.0), 16.0));

    float fading = max(1.0 - radius / HALO_RADIUS, 0.0);
    float halo = 0.11 * (0.5 + 0.5 * moon_light.z) * fading * fading / max(radius, 1.0);
    vec3 direction = normalize(ray);
    float seen = (1.0 - 0.9 * smoothstep(0.0, 0.9, cloud_depth(direction))) * smoothstep(-0.02, 0.06, direction.y);
    target = vec4(moon_color * seen * (disc * albedo * (lit + EARTHSHINE) + halo * vec3(0.7, 0.85, 1.1)), 0.0);
}
