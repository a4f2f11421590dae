// A sprite's shading is painted in, so it takes light as a round thing would on the whole.
#ifndef SPRITES_LIGHT
#define SPRITES_LIGHT

#include <bunraku/lighting.glsl>
#include "card.glsl"

// The share of a light that shows from straight behind, and from straight ahead.
const vec2 WRAP = vec2(0.45, 0.85);

float wrapped(vec3 normal, vec3 to_light) {
    return mix(WRAP.x, WRAP.y, 0.5 + 0.5 * dot(normal, to_light)) / PI;
}

vec3 lamps_on_sprite(vec3 position, vec3 anchor, vec3 normal) {
    vec3 sum = vec3(0.0);
    uint first = first_cluster_word(cluster_at(gl_FragCoord.xy, view_depth(position)));
    for (uint word = 0; word < point_words(); word++) {
        for (uint bits = light_clusters.at[first + word]; bits != 0; bits &= bits - 1) {
            PointLight light = point_lights.at[32 * word + findLSB(bits)];
            vec3 offset = light.position - position;
            float distance2 = max(dot(offset, offset), 1e-8);
            float share = light_falloff(distance2, light.range, light.radius);
            sum += light.color * (share * wrapped(normal, offset * inversesqrt(distance2)));
        }
    }
    for (uint word = 0; word < spot_words(); word++) {
        for (uint bits = light_clusters.at[first + point_words() + word]; bits != 0; bits &= bits - 1) {
            SpotLight light = spot_lights.at[32 * word + findLSB(bits)];
            vec3 offset = light.position - position;
            float distance2 = max(dot(offset, offset), 1e-8);
            vec3 to_light = offset * inversesqrt(distance2);
            float share = light_falloff(distance2, light.range, light.radius) * spot_cone(light, to_light);
            if (share * light.shadow_strength > 0.0) {
                vec3 to_anchors_light = normalize(light.position - anchor);
                share *= spot_visibility(light, clear_of_card(position, anchor, to_anchors_light), to_light);
            }
            sum += light.color * (share * wrapped(normal, to_light));
        }
    }
    return sum;
}

// What a white texel at `position` sends toward the camera.
vec3 light_on_sprite(vec3 position, vec3 anchor, vec3 normal) {
    vec3 to_sun = frame.sun_direction;
    float sunshine = sun_visibility(clear_of_card(position, anchor, to_sun), to_sun);
    vec3 light = sky_diffuse(normalize(normal + vec3(0.0, 1.0, 0.0)));
    light += frame.sun_color * (sunshine * wrapped(normal, to_sun));
    if (frame.light_count + frame.spot_count != 0) light += lamps_on_sprite(position, anchor, normal);
    return light;
}

#endif
