// Where a member's box lies in a view.
#ifndef CROWD_BOUNDS
#define CROWD_BOUNDS

#include <bunraku/shadows.glsl>
#include "crowd.glsl"

// The farthest from a receiver that the shadow filter looks, in texels.
const float SHADOW_REACH = 6.0;
// A crossfade passes through poses that neither clip has. This is a share of the model's size.
const float FADE_MARGIN = 0.15;

// Relative to the camera. It is upright, so two half axes in the ground's plane describe it.
struct Box {
    vec3 center;
    vec2 across;
    vec2 along;
    float half_height;
};

struct Footprint {
    // The first and the last pixel whose centres it may cover.
    vec2 first;
    vec2 last;
    // The least w, and the greatest depth value, of any of its points.
    float nearest;
    float depth;
    bool is_seen;
};

Box member_box(Member member, bool is_fading) {
    uint clip = member_clip(member, clock()).clip;
    vec3 center = clips.at[clip].center, extent = clips.at[clip].extent;
    if (is_fading) {
        clip = member_fading_clip(member, clock()).clip;
        vec3 other_center = clips.at[clip].center, other_extent = clips.at[clip].extent;
        vec3 low = min(center - extent, other_center - other_extent);
        vec3 high = max(center + extent, other_center + other_extent);
        center = 0.5 * (low + high);
        extent = 0.5 * (high - low) + FADE_MARGIN * crowd.size;
    }
    Affine m = member_transform(member);
    vec2 across = vec2(m.x.x, m.z.x) * extent.x, along = vec2(m.x.z, m.z.z) * extent.z;
    return Box(transform_point(m, center), across, along, m.y.y * extent.y);
}

// The most that a linear function differs within the box from its value at the centre.
float spread(Box box, vec3 gradient) {
    return abs(dot(gradient.xz, box.across)) + abs(dot(gradient.xz, box.along))
        + abs(gradient.y) * box.half_height;
}

// Narrows `span`, the distances that a box may travel with the sunlight, to those at which it comes
// within `margin` of the inner side of a plane.
void stay_inside(inout vec2 span, Box box, float margin, vec4 plane) {
    float inside = dot(plane, vec4(box.center, 1.0)) + spread(box, plane.xyz) + margin * length(plane.xyz);
    float rate = -dot(plane.xyz, frame.sun_direction);
    float crossing = -inside / (abs(rate) < 1e-9 ? 1e-9 : rate);
    span = rate > -1e-9 ? vec2(max(span.x, crossing), span.y) : vec2(span.x, min(span.y, crossing));
}

// A cascade's map holds far more than the slice of the camera's view that reads it.
bool shades_slice(Box box, uint cascade) {
    float margin = SHADOW_REACH * frame.cascades[cascade].texel_size;
    float start = cascade == 0 ? 0.0 : (1.0 - CASCADE_FADE) * frame.cascades[max(cascade, 1) - 1].end;
    mat4 rows = transpose(frame.clip_from_world[0]);
    vec2 span = vec2(0.0, 1e9);
    stay_inside(span, box, margin, rows[3] + rows[0]);
    stay_inside(span, box, margin, rows[3] - rows[0]);
    stay_inside(span, box, margin, rows[3] + rows[1]);
    stay_inside(span, box, margin, rows[3] - rows[1]);
    stay_inside(span, box, margin, vec4(frame.camera_forward, -start));
    stay_inside(span, box, margin, vec4(-frame.camera_forward, frame.cascades[cascade].end));
    return span.x <= span.y;
}

// A member that covers no pixel's centre is not seen, since no triangle of it would be either.
Footprint footprint(Box box, uint view) {
    mat4 rows = transpose(frame.clip_from_world[view]);
    vec4 clip = vec4(box.center, 1.0) * rows;
    float w_spread = spread(box, rows[3].xyz), nearest = clip.w - w_spread;
    float depth = clip.z + spread(box, rows[2].xyz);
    vec2 size = view_size(view);

    vec2 middle = clip.xy / max(clip.w, 1e-9);
    vec2 reach = vec2(
        spread(box, rows[0].xyz - middle.x * rows[3].xyz),
        spread(box, rows[1].xyz - middle.y * rows[3].xyz)) / max(nearest, 1e-9);
    vec2 first = max(ceil((middle - reach + 1.0) * 0.5 * size - 0.5), 0.0);
    vec2 last = min(floor((middle + reach + 1.0) * 0.5 * size - 0.5), size - 1.0);
    bool is_seen = depth >= 0.0 && all(lessThanEqual(first, last));
    if (nearest <= 0.0) {
        // It reaches behind the camera, where the rectangle means nothing.
        vec2 inner = abs(clip.xy) - vec2(spread(box, rows[0].xyz), spread(box, rows[1].xyz));
        is_seen = max(max(inner.x, inner.y), 0.0) <= clip.w + w_spread;
    }
    nearest = max(nearest, 1e-9);
    return Footprint(first, last, nearest, depth / nearest, is_seen);
}

#endif
