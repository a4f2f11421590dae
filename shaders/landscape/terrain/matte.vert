#version 460
// Lights the ground for each vertex: a software driver pays dearly for every uniform that a pixel reads.
#include <bunraku/color.glsl>
#include "../lamps.glsl"
#include "cover.glsl"
#define VARYING out
#include "matte.glsl"

void main() {
    Cover cover = vertex_cover();
    vec3 position = cover.position, normal = normal_of_slope(cover.slope);
    gl_Position = project(0, position);

    vec3 from_lamps = vec3(0.0);
    vec2 lamp_change = vec2(0.0);
    for (int lamp = 0; lamp < LAMP_COUNT; lamp++) {
        vec3 to_lamp, light = lamp_light(lamp, position, to_lamp);
        from_lamps += light * max(dot(normal, to_lamp), 0.0);
        lamp_change += luminance(light) * to_lamp.xz;
    }
    lamp_change /= luminance(from_lamps) + 0.1 * length(lamp_change) + 1e-6;

    vec4 air = haze_at(position);
    vec3 color = cover.tint * air.a;
    sunlit = vec4(color * frame.sun_color / PI, frame.sun_direction.x);
    skylit = vec4(color * sky_diffuse(normal), frame.sun_direction.z);
    lamplit = vec4(color * from_lamps, lamp_change.x);
    haze = vec4(air.rgb, lamp_change.y);
    in_near_cascade = place_in_cascade(0, position);
    in_far_cascade = place_in_cascade(1, position);

    // Between a pixel's width on the ground and its length there.
    float grazing = max(abs(dot(normal, direction_to_camera(position))), 0.02);
    float texels = mix(1.0, length(position), frame.perspective) * texels_per_pixel / sqrt(grazing);
    vec2 place = position.xz * maps_per_metre + map_offsets.xy;
    place_mip_cosine = vec4(place, log2(max(texels, 1e-3)), dot(normal, frame.sun_direction));
}
