#version 460
#include <bunraku/color.glsl>
#include "../simple_light.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 base_color;
layout(location = 0) out vec4 target;

void main() {
    vec3 facing = normal * inversesqrt(max(dot(normal, normal), 1e-8));
    vec3 color;
    if (FULL_SHADING) {
        Surface surface = plain_surface(base_color, facing);
        surface.roughness = 1.0;
        color = shade(surface, position, gl_FragCoord.xy);
    } else {
        color = base_color * (sky_diffuse(facing) + simple_light(position, facing));
    }
    target = vec4(min(add_haze(color, position), MAX_RADIANCE), 1.0);
}
