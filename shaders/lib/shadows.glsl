// The sun's cascaded shadows.
#ifndef BUNRAKU_SHADOWS
#define BUNRAKU_SHADOWS

#include "frame.glsl"

layout(set = 0, binding = 3) uniform sampler2DArray shadow_map;

// The share of a cascade's depth over which it fades into the next.
const float CASCADE_FADE = 0.1;
// In texels: covers the gap between a smooth normal, a facet and a coarser caster.
const float SHADOW_NORMAL_OFFSET = 1.25;
const float SHADOW_DEPTH_OFFSET = 1.0;
// The steepest receiver, as a tangent, whose plane the filter follows.
const float MAX_RECEIVER_SLOPE = 10.0;

vec3 along_sun_axes(vec3 v) {
    return vec3(dot(v, frame.sun_right), dot(v, frame.sun_up), dot(v, frame.sun_direction));
}

// Selects instead of indexing, which keeps the loads uniform.
Cascade cascade_at(uint index) {
    Cascade cascade = frame.cascades[0];
    if (index == 1) cascade = frame.cascades[1];
    if (index == 2) cascade = frame.cascades[2];
    if (index == 3) cascade = frame.cascades[3];
    return cascade;
}

// A point on a lit surface, in one shadow map.
struct Receiver {
    // The texel corner nearest to it.
    vec2 corner;
    float layer;
    // The depth of its plane at `corner`, and the change of that for each texel.
    float depth;
    vec2 slope;
    float map_size;
};

// The weighted light of the 2x2 texels around `corner + step`.
float light_in_quad(sampler2DArray map, Receiver receiver, vec2 step, vec2 x_weights, vec2 y_weights) {
    vec2 uv = (receiver.corner + step) / receiver.map_size;
    vec4 casters = textureGather(map, vec3(uv, receiver.layer));
    vec4 x = step.x + vec4(-0.5, 0.5, 0.5, -0.5), y = step.y + vec4(0.5, 0.5, -0.5, -0.5);
    vec4 plane = receiver.depth + receiver.slope.x * x + receiver.slope.y * y;
    return dot(vec4(greaterThanEqual(plane, casters)), x_weights.xyyx * y_weights.yyxx);
}

// A cubic B-spline over 4x4 texels. `t` is the position between the middle two, from 0 to 1.
float narrow_filter(sampler2DArray map, Receiver receiver, vec2 t) {
    vec2 s = 1.0 - t;
    vec2 a = s * s * s, d = t * t * t;
    vec2 b = 4.0 - 6.0 * t * t + 3.0 * d, c = 4.0 - 6.0 * s * s + 3.0 * a;
    vec2 left = vec2(a.x, b.x), right = vec2(c.x, d.x);
    vec2 top = vec2(a.y, b.y), bottom = vec2(c.y, d.y);
    float light = light_in_quad(map, receiver, vec2(-1.0, -1.0), left, top)
        + light_in_quad(map, receiver, vec2(1.0, -1.0), right, top)
        + light_in_quad(map, receiver, vec2(-1.0, 1.0), left, bottom)
        + light_in_quad(map, receiver, vec2(1.0, 1.0), right, bottom);
    return light / 36.0;
}

// The weights that a tent of radius 3 gives to a pair of texels.
vec2 tent_weights(float step, float t) {
    return (3.0 - abs(step + vec2(0.0, 1.0) - t)) / 9.0;
}

// A tent over 6x6 texels.
float wide_filter(Receiver receiver, vec2 t) {
    float light = 0.0;
    for (int y = -2; y <= 2; y += 2) {
        for (int x = -2; x <= 2; x += 2) {
            light += light_in_quad(shadow_map, receiver, vec2(x, y), tent_weights(x, t.x), tent_weights(y, t.y));
        }
    }
    return light;
}

// `position` and `normal` are along the sun's axes.
float light_in_cascade(uint index, vec3 position, vec3 normal) {
    Cascade cascade = cascade_at(index);
    vec3 lift = SHADOW_NORMAL_OFFSET * vec3(normal.xy, 0.0) + vec3(0.0, 0.0, SHADOW_DEPTH_OFFSET);
    vec3 point = (position + lift * cascade.texel_size) * cascade.scale + cascade.offset;
    // What is nearer than `shadows.near` may lie off the map.
    vec2 from_middle = abs(point.xy - 0.5 * frame.shadow_map_size);
    if (max(from_middle.x, from_middle.y) > 0.5 * frame.shadow_map_size) return 1.0;
    vec2 tangent = -normal.xy / max(normal.z, 1.0 / MAX_RECEIVER_SLOPE);
    vec2 slope = tangent * cascade.scale.z / cascade.scale.xy;
    vec2 corner = floor(point.xy + 0.5);
    // Past the map's depth range nothing is known, and the receiver stays lit.
    float depth = max(point.z + dot(slope, corner - point.xy), 0.0);
    Receiver receiver = Receiver(corner, float(index), depth, slope, frame.shadow_map_size);
    vec2 t = point.xy - corner + 0.5;
    return frame.wide_shadow_filter != 0 ? wide_filter(receiver, t) : narrow_filter(shadow_map, receiver, t);
}

// How much of the sun reaches a surface, from 0 to 1.
float sun_visibility(vec3 position, vec3 normal) {
    float depth = view_depth(position);
    uint index = uint(depth > frame.cascades[0].end) + uint(depth > frame.cascades[1].end)
        + uint(depth > frame.cascades[2].end) + uint(depth > frame.cascades[3].end);
    if (index >= frame.cascade_count) return 1.0;

    float end = cascade_at(index).end;
    float weight = min((end - depth) / (CASCADE_FADE * end), 1.0);
    vec3 along = along_sun_axes(position), facing = along_sun_axes(normal);
    float shade = weight * (1.0 - light_in_cascade(index, along, facing));
    if (weight < 1.0 && index + 1 < frame.cascade_count) {
        shade += (1.0 - weight) * (1.0 - light_in_cascade(index + 1, along, facing));
    }
    return 1.0 - shade;
}

#endif
