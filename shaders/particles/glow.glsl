// Light and matter in the air, for a target that blends premultiplied colours.
#ifndef EFFECTS_GLOW
#define EFFECTS_GLOW

#include <bunraku/color.glsl>
#include <bunraku/sky.glsl>

// `covers` is 1 for matter, which hides what is behind it, and 0 for light, which only adds.
vec4 through_haze(vec4 color, float covers, vec3 position) {
    vec3 hazy = add_haze(color.rgb, position) - (1.0 - covers) * add_haze(vec3(0.0), position);
    return vec4(clamp(hazy, 0.0, MAX_RADIANCE), covers) * color.a;
}

#endif
