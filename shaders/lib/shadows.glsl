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

// The weights of the two texels around `step`: from a cubic B-spline over four texels, or from a
// tent over six. `t` is the position between the middle two, from 0 to 1.
vec2 filter_weights(float step, float t, bool is_wide) {
    vec2 away = abs(step + vec2(0.0, 1.0) - t);
    vec2 outer = 2.0 - away, inner = max(1.0 - away, 0.0);
    return is_wide ? (3.0 - away) * (1.0 / 9.0) : (outer * outer * outer - 4.0 * inner * inner * inner) * (1.0 / 6.0);
}

// Older software drivers run every branch of a shader, taken or not. So the two filters share their
// reads here, and two cascades share theirs in `sun_visibility`.
float filtered_light(sampler2DArray map, Receiver receiver, vec2 t, bool is_wide) {
    vec3 steps = vec3(-1.0, 1.0, 3.0) - float(is_wide);
    vec2 across[3], down[3];
    for (int i = 0; i < 3; i++) {
        across[i] = filter_weights(steps[i], t.x, is_wide);
        down[i] = filter_weights(steps[i], t.y, is_wide);
    }
    float light = 0.0;
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            if (is_wide || max(x, y) < 2) light += light_in_quad(map, receiver, vec2(steps[x], steps[y]), across[x], down[y]);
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
    return filtered_light(shadow_map, receiver, t, frame.wide_shadow_filter != 0);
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
    uint last = min(index + uint(weight < 1.0), frame.cascade_count - 1);
    float shade = 0.0;
    do {
        shade += weight * (1.0 - light_in_cascade(index, along, facing));
        weight = 1.0 - weight;
    } while (++index <= last);
    return 1.0 - shade;
}

#endif
