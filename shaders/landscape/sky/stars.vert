#version 460
// A triangle for each star, from the brightest on.
#include "../hash.glsl"
#include "clouds.glsl"

// In widths of the star's blur.
layout(location = 0) out vec2 offset;
layout(location = 1) flat out vec3 radiance;

const vec2 CORNERS[3] = vec2[](vec2(0.0, -4.0), vec2(-3.46, 2.0), vec2(3.46, 2.0));
// Tilts the band in which the faint stars crowd.
const mat3 GALAXY = mat3(0.64, 0.48, -0.6, -0.6, 0.8, 0.0, 0.48, 0.36, 0.8);

void main() {
    uint star = gl_VertexIndex / 3;
    vec2 place = random2(2 * star + 1);
    vec4 kind = random4(2 * star + 2);
    float height = place.y * 2.0 - 1.0;
    if (kind.x < 0.4 && star > 200) height *= 0.3 * abs(height);
    vec2 around = sqrt(1.0 - height * height) * vec2(cos(2.0 * PI * place.x), sin(2.0 * PI * place.x));
    vec3 direction = GALAXY * vec3(around.x, height, around.y);
    // Those under the horizon would be wasted.
    direction *= sign(direction.y);

    float twinkle = 1.0 + 0.25 * sin(frame.time * (2.0 + 5.0 * kind.z) + 40.0 * kind.w);
    float from_moon = distance(direction, frame.sun_direction);
    float seen = smoothstep(0.03, 0.3, direction.y) * smoothstep(1.2, 6.0, from_moon / max(moon_radius, 1e-6))
        * (1.0 - smoothstep(0.0, 0.3, cloud_depth(direction)));
    vec3 color = mix(vec3(0.7, 0.82, 1.0), vec3(1.0, 0.82, 0.62), kind.y * kind.y);
    radiance = color * (star_brightness * twinkle * seen * 14.0 * pow(float(star) + 20.0, -0.58));

    offset = CORNERS[gl_VertexIndex % 3];
    vec4 clip = frame.clip_from_world[0] * vec4(direction, 0.0);
    float blur = max(0.75, frame.size.y / 900.0);
    gl_Position = vec4(clip.xy + offset * (2.0 * blur * clip.w) * frame.inverse_size, 0.0, clip.w);
}
