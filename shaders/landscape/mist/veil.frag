#version 460
// Lays the small picture of the mist over the frame, from the texels that lie at each pixel's depth.
#include "nearness.glsl"

layout(location = 0) out vec4 target;

layout(set = 1, binding = 0) uniform sampler2D depths;
layout(set = 1, binding = 1) uniform sampler2D veil;
layout(set = 1, binding = 2) uniform sampler2D veil_nearness;

layout(push_constant) uniform Constants {
    vec4 lens;
    vec2 texel;
    // From a pixel to the veil's texels, whose middles are whole numbers.
    float scale;
    float shift;
};

// Depths that differ by less than this share are of one surface.
const float SAME_SURFACE = 0.2;

void main() {
    float own = nearness(texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r, lens);
    vec2 place = gl_FragCoord.xy * scale + shift, corner = floor(place), t = place - corner;
    vec4 theirs = textureGather(veil_nearness, (corner + 1.0) * texel);
    vec4 unlike = (theirs - own) / (SAME_SURFACE * min(theirs, own));
    unlike *= unlike;
    vec4 weights = (vec4(1.0 - t.x, t.x, t.x, 1.0 - t.x) * vec4(t.y, t.y, 1.0 - t.y, 1.0 - t.y) + 1e-3) / (1.0 + unlike * unlike);
    weights /= dot(weights, vec4(1.0));
    // One filtered read, moved toward the texels that count.
    vec2 moved = vec2(weights.y + weights.z, weights.x + weights.y);
    // What is too thin for any texel to have seen gets the share of their mist that lies before it.
    float before = min((1.0 + SAME_SURFACE) * dot(weights, theirs) / own, 1.0);
    target = textureLod(veil, (corner + 0.5 + moved) * texel, 0.0) * before;
}
