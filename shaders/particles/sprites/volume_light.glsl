// The light on a puff of matter, which has no side that faces away from it.
#include <bunraku/lighting.glsl>

// The share of a facing surface's brightness that a cloud has.
const float SCATTERED = 0.5;
const int SHADOW_TAPS = 8;
const float GOLDEN_ANGLE = 2.39996;

// Over the whole of a puff, so that it darkens gradually as it drifts into a shadow.
float sun_on_puff(vec3 position, float radius) {
    uint index = 0;
    for (uint i = 0; i < MAX_CASCADES; i++) index += uint(view_depth(position) > frame.cascades[i].end);
    if (index >= frame.cascade_count) return 1.0;
    Cascade cascade = cascade_at(index);
    vec3 point = along_sun_axes(position + frame.sun_direction * radius) * cascade.scale + cascade.offset;
    float reach = max(radius / cascade.texel_size, 2.0), light = 0.0;
    for (int tap = 0; tap < SHADOW_TAPS; tap++) {
        float angle = GOLDEN_ANGLE * tap;
        vec2 texel = point.xy + vec2(cos(angle), sin(angle)) * sqrt((tap + 0.5) / SHADOW_TAPS) * reach;
        light += step(textureLod(shadow_map, vec3(texel / frame.shadow_map_size, index), 0.0).r, max(point.z, 0.0));
    }
    return light / SHADOW_TAPS;
}

vec3 lamps_on_puff(vec3 position, float radius, vec2 pixel) {
    vec3 sum = vec3(0.0);
    uint first = first_cluster_word(cluster_at(pixel, view_depth(position)));
    for (uint word = 0; word < point_words(); word++) {
        for (uint bits = light_clusters.at[first + word]; bits != 0; bits &= bits - 1) {
            PointLight light = point_lights.at[32 * word + findLSB(bits)];
            vec3 offset = light.position - position;
            sum += light.color * light_falloff(dot(offset, offset) + radius * radius, light.range, light.radius);
        }
    }
    for (uint word = 0; word < spot_words(); word++) {
        for (uint bits = light_clusters.at[first + point_words() + word]; bits != 0; bits &= bits - 1) {
            SpotLight light = spot_lights.at[32 * word + findLSB(bits)];
            vec3 offset = light.position - position, to_light = unit(offset);
            float share = light_falloff(dot(offset, offset) + radius * radius, light.range, light.radius);
            if (light.shadow_strength > 0.0) share *= spot_visibility(light, position, to_light);
            sum += light.color * share * spot_cone(light, to_light);
        }
    }
    return sum;
}

// The radiance of a white puff.
vec3 light_on_puff(vec3 position, float radius, vec2 pixel) {
    vec3 direct = frame.sun_color * sun_on_puff(position, radius) + lamps_on_puff(position, radius, pixel);
    return frame.sky_harmonics[0].rgb + direct * (SCATTERED / PI);
}
