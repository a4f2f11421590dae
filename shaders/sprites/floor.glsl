// The world hides what is behind it of a composite's plane. But texels below the anchor are under
// the floor in that plane, and stand for what lies on the floor in front of it.
#ifndef SPRITES_FLOOR
#define SPRITES_FLOOR

#include "plane.glsl"

layout(set = 1, binding = 6) uniform sampler2D world_depths;

// Such a texel comes forward to the height of the anchor, but no farther than in a view whose
// pitch has this sine. Beyond that, it shows only on what is seen to be a floor or its edge.
const float FLATTEST_VIEW = 0.29;
// The sine of the steepest slope that is a floor.
const float STEEPEST_FLOOR = 0.5;

struct Footing {
    // Just above the anchor.
    float height;
    // The first row of pixels below the anchor.
    int row;
    float pixel_size;
    // Of the composite's plane.
    float level;
};

vec2 uv_of(ivec2 pixel) {
    return (vec2(pixel) + 0.5) * frame.inverse_size;
}

float world_depth(ivec2 pixel) {
    return texelFetch(world_depths, pixel, 0).r;
}

vec3 world_at(ivec2 pixel) {
    const float SKY = 1e-9;
    return unproject(uv_of(pixel), max(world_depth(pixel), SKY));
}

// `point` is the world's at the pixel.
bool is_floor(ivec2 pixel, vec3 point, float highest) {
    int side = pixel.y + 1 < int(frame.size.y) ? 1 : -1;
    vec3 way = world_at(pixel + ivec2(0, side)) - point;
    return point.y <= highest && abs(way.y) < STEEPEST_FLOOR * length(way);
}

// Whether a `point` of the world is on the side of a ledge that the composite lies on.
bool is_under_ledge(Footing footing, ivec2 pixel, vec3 point) {
    // What a row of pixels spans of a floor that is seen from 2 degrees above.
    const float NEAR_IN_PIXELS = 30.0;
    ivec2 foot = ivec2(pixel.x, clamp(footing.row, 0, pixel.y));
    vec3 there = world_at(foot);
    vec3 in_plane = unproject(uv_of(foot), plane_depth(footing.level, uv_of(foot)));
    return point.y <= footing.height
        && abs(there.y - footing.height) < 2.0 * footing.pixel_size
        && distance(there, in_plane) < NEAR_IN_PIXELS * footing.pixel_size;
}

// Whether something stands between a composite's plane and a `point` of the world in front of it.
bool is_walled_off(Footing footing, ivec2 pixel, vec3 point, float highest) {
    ivec2 above = ivec2(pixel.x, clamp(footing.row - 2, 0, pixel.y));
    vec3 there = world_at(above);
    return world_depth(above) > plane_depth(footing.level, uv_of(above))
        && there.y > footing.height
        && dot(planes.normal, there - point) < footing.pixel_size
        && !is_floor(above, there, highest);
}

// Whether this pixel of a composite shows, where it takes its light, and its depth for later
// passes. `depth` is that of its plane.
bool meets_world(Footing footing, float depth, out vec3 position, out float depth_in_world) {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    position = unproject(uv_of(pixel), depth);
    depth_in_world = depth;
    float sunk = footing.height - position.y, world = world_depth(pixel);
    if (sunk <= 0.0) return world <= depth;

    vec3 to_camera = direction_to_camera(position);
    position += to_camera * (sunk / max(to_camera.y, FLATTEST_VIEW));
    vec4 clip = project(0, position);
    depth_in_world = clip.z < clip.w ? max(clip.z / clip.w, depth) : 1.0;
    position.y = footing.height;
    if (world <= depth) return true;

    // The floor may rise a little toward the camera.
    float highest = footing.height + sunk;
    vec3 point = world_at(pixel);
    bool lies_on_it = world <= depth_in_world || is_floor(pixel, point, highest)
        || is_under_ledge(footing, pixel, point);
    return lies_on_it && !is_walled_off(footing, pixel, point, highest);
}

#endif
