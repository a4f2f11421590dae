#version 460
// Lit by the engine's sun, shadows, sky and point lights, which the graph binds unasked.
#include <bunraku/lighting.glsl>

layout(location = 0) in vec3 position;
layout(location = 0) out vec4 target;

void main() {
    vec3 normal = normalize(cross(dFdy(position), dFdx(position)));
    Surface surface = plain_surface(vec3(0.05, 0.55, 0.45), normal);
    surface.roughness = 0.25;
    target = vec4(shade(surface, position, gl_FragCoord.xy), 1.0);
}
