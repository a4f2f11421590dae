// Light for what is matte, or nearly.
#ifndef LANDSCAPE_LIGHT
#define LANDSCAPE_LIGHT

#include <bunraku/lighting.glsl>

// `sheen` scales the highlights: earth hides most of its own from a low moon, which GGX does not know.
Shading dull_shading(vec3 base_color, vec3 normal, float roughness, float sheen, vec3 position) {
    vec3 to_camera = direction_to_camera(position);
    float facing = clamp(dot(normal, to_camera), 0.05, 1.0);
    return Shading(base_color, vec3(DIELECTRIC_REFLECTANCE), normal, to_camera, facing, max(roughness, MIN_ROUGHNESS), vec3(sheen));
}

vec3 point_and_spot_lights(Shading s, vec3 position, vec3 geometric_normal, vec2 pixel) {
    vec3 color = vec3(0.0);
    if (frame.light_count != 0) color += clustered_lights(s, position, pixel);
    if (frame.spot_count != 0) color += clustered_spots(s, position, geometric_normal, pixel);
    return color;
}

// The place in a cascade in texels and depth, and how much of its shadows is left: under 0 past its end.
vec4 place_in_cascade(uint index, vec3 position) {
    Cascade cascade = cascade_at(index);
    float left = (1.0 - view_depth(position) / cascade.end) / CASCADE_FADE;
    return vec4(along_sun_axes(position) * cascade.scale + cascade.offset, index < frame.cascade_count ? left : -1.0);
}

// One read of the shadow map, for what casts no shadow itself and so needs no offset.
float share_in_shadow(vec3 place, float layer) {
    vec2 corner = floor(place.xy + 0.5), t = place.xy - corner + 0.5;
    vec4 casters = textureGather(shadow_map, vec3(corner / frame.shadow_map_size, layer));
    vec4 is_hidden = vec4(lessThan(vec4(max(place.z, 0.0)), casters));
    vec2 rows = mix(is_hidden.wx, is_hidden.zy, t.x);
    return mix(rows.x, rows.y, t.y);
}

// As `add_haze`, for a vertex: what the haze adds, and the share of the surface that it lets through.
vec4 haze_at(vec3 position) {
    float thickness = length(position) * frame.haze_density, clarity = exp(-thickness * thickness);
    vec3 behind = textureLod(sky_map, -direction_to_camera(position + 1e-6), 0.0).rgb * frame.sky_intensity;
    return vec4(behind * (1.0 - clarity), clarity);
}

#endif
