#version 460
// Paints a decal on the surface that the depth image holds.
#include <bunraku/affine.glsl>
#include <bunraku/color.glsl>
#include <bunraku/lighting.glsl>
#include "../pictures.glsl"
#include "../screen.glsl"
#include "decal.glsl"

layout(constant_id = 0) const bool SOME_ARE_LIT = false;

layout(set = 1, binding = 2) uniform sampler2D depths;
layout(set = 1, binding = 3) uniform sampler2D ground;

layout(location = 0) flat in uint index;
layout(location = 0) out vec4 target;

// The cosines of the slopes, 70 and 50 degrees, between which it fades in.
const vec2 SLOPE_FADE = vec2(0.342, 0.643);
// The share of its reach above and below at which it starts to fade.
const float REACH_FADE = 0.7;

float depth_at(ivec2 pixel) {
    return texelFetch(depths, clamp(pixel, ivec2(0), ivec2(frame.size) - 1), 0).r;
}

// How the surface moves for one pixel along `axis`. Depth is linear across a plane, so the side
// whose two pixels point at this one's depth lies on the same face.
vec3 surface_step(ivec2 pixel, ivec2 axis, vec3 position) {
    float here = depth_at(pixel);
    float before = abs(2.0 * depth_at(pixel - axis) - depth_at(pixel - 2 * axis) - here);
    float after = abs(2.0 * depth_at(pixel + axis) - depth_at(pixel + 2 * axis) - here);
    int place = pixel.x * axis.x + pixel.y * axis.y, last = int(dot(frame.size, vec2(axis))) - 1;
    int side = place == last || (place > 0 && before < after) ? -1 : 1;
    return (position_at(depths, pixel + side * axis) - position) * float(side);
}

// How much of a pixel lies inside an edge that is `inside` away and `blur` wide.
float within(float inside, float blur, float softness) {
    return softness > blur ? smoothstep(0.0, softness, inside) : clamp(inside / blur + 0.5, 0.0, 1.0);
}

// `steps` are the changes of `place` to the next pixel across and down.
float ring(Decal decal, vec2 place, mat2 steps) {
    float radius = max(length(place), 1e-6);
    vec2 outward = place / radius;
    float blur = max(length(outward * steps), 1e-6);
    float cover = within(1.0 - radius, blur, decal.softness);
    // Subtracting keeps a ring that is thinner than a pixel as faint as it should be.
    if (decal.hole > 0.0) cover = max(cover + within(radius - decal.hole, blur, decal.softness) - 1.0, 0.0);
    float to_end = (decal.arc - acos(clamp(outward.y, -1.0, 1.0))) * radius;
    float blur_around = max(length(vec2(outward.y, -outward.x) * steps), 1e-6);
    return decal.arc < PI ? cover * within(to_end, blur_around, decal.softness) : cover;
}

// Premultiplied.
vec4 picture(Decal decal, vec2 place, mat2 steps) {
    vec2 half_extent = 0.5 * picture_extent(decal.picture);
    vec3 uv = vec3((place + 1.0) * half_extent, decal.picture.z);
    vec2 blur = max(abs(steps[0]) + abs(steps[1]), 1e-6), inside = 1.0 - abs(place);
    float cover = within(inside.x, blur.x, decal.softness) * within(inside.y, blur.y, decal.softness);
    return textureGrad(pictures, uv, steps[0] * half_extent, steps[1] * half_extent) * cover;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    Decal decal = decals.at[index];
    vec3 position = position_at(depths, pixel);
    vec3 across = surface_step(pixel, ivec2(1, 0), position), down = surface_step(pixel, ivec2(0, 1), position);
    vec3 normal = unit(cross(down, across));

    mat3 to_box = mat3(decal.axes[0].xyz / decal.axes[0].w, decal.axes[1].xyz / decal.axes[1].w,
        decal.axes[2].xyz / decal.axes[2].w);
    vec3 place = (position - decal.center) * to_box;
    mat2 steps = mat2((across * to_box).xz, (down * to_box).xz);
    vec4 paint = decal.picture.x > 0.0 ? picture(decal, place.xz, steps) : vec4(ring(decal, place.xz, steps));
    float alpha = paint.a * decal.color.a * texelFetch(ground, pixel, 0).r
        * smoothstep(SLOPE_FADE.x, SLOPE_FADE.y, dot(normal, decal.axes[1].xyz))
        * (1.0 - smoothstep(REACH_FADE, 1.0, abs(place.y)));
    if (!(alpha > 0.0) || depth_at(pixel) == 0.0) discard;

    vec3 color = decal.color.rgb * paint.rgb / paint.a;
    if (SOME_ARE_LIT && decal.glows == 0) {
        Surface surface = plain_surface(color, normal);
        surface.roughness = decal.roughness;
        color = shade(surface, position, gl_FragCoord.xy);
    }
    target = vec4(min(add_haze(color, position), MAX_RADIANCE), 1.0) * alpha;
}
