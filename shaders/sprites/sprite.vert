#version 460
// Puts a composite's anchor on a corner of a pixel, so that its texels keep their shape as it moves.
#include "plane.glsl"
#include "runs.glsl"

// The pixel at which the tile starts, and the texels that a pixel to the right and one down add.
layout(location = 0) flat out vec2 origin;
layout(location = 1) flat out vec4 texels_per_pixel;
layout(location = 2) flat out uvec4 tile_look_tint;
layout(location = 3) flat out vec4 anchor_level;
// The row of pixels that the anchor is on top of, and the metres that a pixel covers there.
layout(location = 4) flat out vec2 foot;

// A scale this near to a whole number is taken for it.
const float SCALE_TOLERANCE = 1e-3;
// So that rounding errors do not move an anchor that is in the middle of a pixel.
const float ROUNDING = 0.5 + 1.0 / 64.0;
// Pixels around a quad, so that only the fragment shader decides what is covered.
const float MARGIN = 0.25;

void main() {
    Run run;
    Quad quad;
    bool is_drawn = fetch(planes.counts, run, quad);
    vec4 clip = project(0, run.anchor);
    is_drawn = is_drawn && clip.z >= 0.0 && clip.z < clip.w && run.texel_size > 0.0;

    float pixel_size = clip.w / planes.pixel_scale, scale = run.texel_size / pixel_size;
    if (abs(scale - round(scale)) < SCALE_TOLERANCE * scale) scale = round(scale);
    vec2 snapped = floor((clip.xy / clip.w * 0.5 + 0.5) * frame.size + ROUNDING);
    origin = snapped + quad.origin * scale;
    foot = vec2(snapped.y, pixel_size);
    texels_per_pixel = vec4(quad.across.x, quad.down.x, quad.across.y, quad.down.y) / scale;
    tile_look_tint = uvec4(quad.first_texel, quad.size, palette_of(run) << 3 | flags_of(run), run.tint);
    vec3 nearest = run.anchor + planes.normal * (texels_nearer(run) * run.texel_size);
    anchor_level = vec4(run.anchor, plane_level(nearest, rank_of(run)));

    vec2 along = mix(vec2(-MARGIN), vec2(size_of(quad.size)) * scale + MARGIN, corner_of_vertex());
    vec2 pixel = origin + quad.across * along.x + quad.down * along.y;
    gl_Position = is_drawn ? vec4(pixel * frame.inverse_size * 2.0 - 1.0, 0.5, 1.0) : NOWHERE;
}
