// Matte shading at a fraction of the cost of `shade`: one read of the shadow map, and the lamps.
#ifndef LANDSCAPE_SIMPLE_LIGHT
#define LANDSCAPE_SIMPLE_LIGHT

#include <bunraku/lighting.glsl>
#include "lamps.glsl"

layout(constant_id = 0) const bool FULL_SHADING = false;

// For what casts no shadow itself, and so needs no offset.
float simple_sun_visibility(vec3 position) {
    float depth = view_depth(position);
    uint index = uint(depth > frame.cascades[0].end) + uint(depth > frame.cascades[1].end)
        + uint(depth > frame.cascades[2].end);
    Cascade cascade = cascade_at(index);
    vec3 point = along_sun_axes(position) * cascade.scale + cascade.offset;
    vec2 corner = floor(point.xy + 0.5), t = point.xy - corner + 0.5;
    vec4 casters = textureGather(shadow_map, vec3(corner / frame.shadow_map_size, float(index)));
    vec4 is_hidden = vec4(lessThan(vec4(max(point.z, 0.0)), casters));
    vec2 rows = mix(is_hidden.wx, is_hidden.zy, t.x);
    float fade = index + 1 == frame.cascade_count ? (1.0 - depth / cascade.end) / CASCADE_FADE : 1.0;
    return 1.0 - mix(rows.x, rows.y, t.y) * clamp(fade, 0.0, float(index < frame.cascade_count));
}

// The radiance of a white matte surface under the sun and the lamps.
vec3 simple_light(vec3 position, vec3 normal) {
    vec3 light = frame.sun_color * (max(dot(normal, frame.sun_direction), 0.0) * simple_sun_visibility(position));
    for (int lamp = 0; lamp < LAMP_COUNT; lamp++) {
        vec3 offset = lamps[lamp].position - position;
        float distance2 = max(dot(offset, offset), 1e-8);
        float cosine = max(dot(normal, offset), 0.0) * inversesqrt(distance2);
        light += lamps[lamp].color * (cosine * lamp_window(lamp, distance2) / max(distance2, lamps[lamp].radius2));
    }
    return light / PI;
}

#endif
