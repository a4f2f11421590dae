// What every pass may know about the frame. "World" positions are relative to the camera.
#ifndef BUNRAKU_FRAME
#define BUNRAKU_FRAME

const uint MAX_CASCADES = 4;
// View 0 is the camera, and view 1 + i is shadow cascade i. While the shadows of spot lights are
// drawn, their maps stand in for the cascades.
const uint MAX_VIEWS = 1 + MAX_CASCADES;
const float PI = 3.14159265;

struct Cascade {
    // From the sun's axes to texels (xy) and depth (z).
    vec3 scale;
    // The view depth up to which this cascade is used.
    float end;
    vec3 offset;
    // Metres; for a spot light, at one metre along its axis.
    float texel_size;
};

layout(set = 0, binding = 0) uniform Frame {
    mat4 clip_from_world[MAX_VIEWS];
    mat4 world_from_clip;
    // The camera's true position is the sum of these two.
    vec3 camera_high;
    // Game time, seconds.
    float time;
    vec3 camera_low;
    float exposure;
    vec3 camera_forward;
    // 1 for a perspective camera, 0 for an orthographic one.
    float perspective;
    vec2 size;
    vec2 inverse_size;
    // Toward the sun.
    vec3 sun_direction;
    uint cascade_count;
    vec3 sun_color;
    float shadow_map_size;
    vec3 sun_right;
    // 1 where shadow casters must be flattened by hand because the device cannot clamp depth.
    float max_shadow_depth;
    vec3 sun_up;
    uint light_count;
    Cascade cascades[MAX_CASCADES];
    // The sky's radiance as spherical harmonics, with the basis constants folded in.
    vec4 sky_harmonics[9];
    // The last mip of `sky_map`, or 0 for a sky of one colour.
    float sky_last_mip;
    float sky_intensity;
    float haze_density;
    uint wide_shadow_filter;
    uint spot_count;
    float spot_map_size;
    vec2 padding;
} frame;

vec3 relative_to_camera(vec3 world_position) {
    return (world_position - frame.camera_high) - frame.camera_low;
}

// Clip coordinates in the camera's view (0) or a shadow cascade's.
vec4 project(uint view, vec3 position) {
    vec4 clip = frame.clip_from_world[view] * vec4(position, 1.0);
    if (view != 0) clip.z = min(clip.z, frame.max_shadow_depth);
    return clip;
}

// The position of a depth buffer's sample. Depth is reversed: 0 is infinitely far.
vec3 unproject(vec2 uv, float depth) {
    vec4 position = frame.world_from_clip * vec4(uv * 2.0 - 1.0, depth, 1.0);
    return position.xyz / position.w;
}

float view_depth(vec3 position) {
    return dot(position, frame.camera_forward);
}

vec3 direction_to_camera(vec3 position) {
    return -normalize(mix(frame.camera_forward, position, frame.perspective));
}

#endif
