#version 460
// Lights the surfaces in the canvas as meshes are lit, and gives them their depth. They take no
// decals.
#include <bunraku/color.glsl>
#include <bunraku/lighting.glsl>
#include "../coat.glsl"
#include "canvas.glsl"

layout(set = 1, binding = 0) readonly buffer Canvas { uint at[]; } canvas;

// `Finish` of `src/draw/canvas.rs`.
layout(push_constant) uniform Constants {
    vec4 coat;
    float brightest_glow;
};

layout(location = 0) out vec4 target;

void main() {
    uint word = pixel_word(uvec2(gl_FragCoord.xy)), first = canvas.at[word];
    if (first == 0) discard;
    uint second = canvas.at[word + 1], third = canvas.at[word + 2];
    float depth = unpack_depth(first);
    vec3 position = unproject(gl_FragCoord.xy * frame.inverse_size, depth);

    vec3 root = vec3(unpack_pair(second), unpack_pair(third).x);
    Surface surface = plain_surface(root * root, normalize(unpack_normal(first)));
    surface.roughness = float(third >> 7 & 15u) / 15.0;
    surface.metallic = float(third >> 11 & 3u) / 3.0;
    bool glows = (third >> 13 & 1u) != 0;
    vec3 glow = surface.base_color * brightest_glow;
    if (coat.y + coat.w > 0.0) put_on_coat(surface, position, coat);
    vec3 color = glows ? glow : shade(surface, position, gl_FragCoord.xy);
    target = vec4(min(add_haze(color, position), MAX_RADIANCE), 0.0);
    gl_FragDepth = depth;
}
