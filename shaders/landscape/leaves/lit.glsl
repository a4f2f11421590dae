// Lights a leaf at one point, since it covers few pixels.
#include <bunraku/color.glsl>
#include "../lamps.glsl"
#include "../light.glsl"

layout(constant_id = 0) const bool FULL_SHADING = false;

float in_shadow(vec3 position) {
    float depth = view_depth(position);
    uint index = uint(depth > frame.cascades[0].end);
    if (FULL_SHADING) index += uint(depth > frame.cascades[1].end) + uint(depth > frame.cascades[2].end);
    vec4 place = place_in_cascade(index, position);
    float left = index + 1 < min(frame.cascade_count, FULL_SHADING ? MAX_CASCADES : 2) ? 1.0 : place.w;
    return clamp(left, 0.0, 1.0) * share_in_shadow(place.xyz, float(index));
}

vec3 lit(vec3 base_color, vec3 normal, vec3 position) {
    float sun = max(dot(normal, frame.sun_direction), 0.0) * (1.0 - in_shadow(position)) / PI;
    vec3 light = sky_diffuse(normal) + frame.sun_color * sun;
    if (FULL_SHADING) {
        vec4 clip = project(0, position);
        vec2 pixel = (0.5 + 0.5 * clip.xy / max(clip.w, 1e-4)) * frame.size;
        light += point_and_spot_lights(dull_shading(vec3(1.0), normal, 1.0, 0.0, position), position, normal, pixel);
    } else {
        for (int lamp = 0; lamp < LAMP_COUNT; lamp++) {
            vec3 to_lamp, facing = lamp_light(lamp, position, to_lamp);
            light += facing * max(dot(normal, to_lamp), 0.0);
        }
    }
    vec4 haze = haze_at(position);
    return min(base_color * light * haze.a + haze.rgb, MAX_RADIANCE);
}
