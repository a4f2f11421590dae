// Physically based shading under the sun, the point and spot lights and the sky.
#ifndef BUNRAKU_LIGHTING
#define BUNRAKU_LIGHTING

#include "clusters.glsl"
#include "shadows.glsl"
#include "sky.glsl"
#include "spots.glsl"
#include "surface.glsl"

layout(set = 0, binding = 5) readonly buffer LightClusters { uint at[]; } light_clusters;

const float DIELECTRIC_REFLECTANCE = 0.04;
// Smoother highlights than this fall between pixels.
const float MIN_ROUGHNESS = 0.06;

// What all lights share at one pixel.
struct Shading {
    vec3 diffuse;
    vec3 reflectance;
    vec3 normal;
    vec3 to_camera;
    float facing;
    float roughness;
    // Returns the light that GGX loses between microfacets.
    vec3 multiple_scattering;
};

float fifth_power(float x) {
    float square = x * x;
    return square * square * x;
}

// Lambert plus GGX with height-correlated Smith masking, times the cosine.
vec3 reflected(Shading s, vec3 to_light) {
    vec3 halfway = s.to_camera + to_light;
    halfway *= inversesqrt(max(dot(halfway, halfway), 1e-12));
    float cosine = max(dot(s.normal, to_light), 0.0);
    float aligned = max(dot(s.normal, halfway), 0.0);
    float alpha = s.roughness * s.roughness, alpha2 = alpha * alpha;

    float spread = max(1.0 - aligned * aligned, 0.0) + aligned * aligned * alpha2;
    float masking = cosine * sqrt(s.facing * s.facing * (1.0 - alpha2) + alpha2)
        + s.facing * sqrt(cosine * cosine * (1.0 - alpha2) + alpha2);
    float specular = 0.5 * alpha2 / (spread * spread * masking);
    float grazing = fifth_power(1.0 - max(dot(to_light, halfway), 0.0));
    vec3 fresnel = mix(s.reflectance, vec3(1.0), grazing);
    return (s.diffuse * (1.0 - fresnel) + specular * fresnel * s.multiple_scattering) * (cosine / PI);
}

// The scale and bias of the reflectance under even light: Karis's fit to the split-sum table.
vec2 environment_response(float roughness, float facing) {
    vec4 fit = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float grazing = min(fit.x * fit.x, exp2(-9.28 * facing)) * fit.x + fit.y;
    return max(vec2(-1.04, 1.04) * grazing + fit.zw, 0.0);
}

vec3 point_light(Shading s, PointLight light, vec3 position) {
    vec3 offset = light.position - position;
    float distance2 = max(dot(offset, offset), 1e-8);
    float falloff = light_falloff(distance2, light.range, light.radius);
    return reflected(s, offset * inversesqrt(distance2)) * light.color * falloff;
}

vec3 spot_light(Shading s, SpotLight light, vec3 position, vec3 geometric_normal) {
    vec3 offset = light.position - position;
    float distance2 = max(dot(offset, offset), 1e-8);
    vec3 to_light = offset * inversesqrt(distance2);
    float share = light_falloff(distance2, light.range, light.radius) * spot_cone(light, to_light);
    if (share * light.shadow_strength * dot(s.normal, to_light) > 0.0) {
        share *= spot_visibility(light, position, geometric_normal);
    }
    return reflected(s, to_light) * light.color * share;
}

vec3 clustered_spots(Shading s, vec3 position, vec3 geometric_normal, vec2 pixel) {
    vec3 sum = vec3(0.0);
    uint first = first_cluster_word(cluster_at(pixel, view_depth(position))) + point_words();
    for (uint word = 0; word < spot_words(); word++) {
        for (uint bits = light_clusters.at[first + word]; bits != 0; bits &= bits - 1) {
            sum += spot_light(s, spot_lights.at[32 * word + findLSB(bits)], position, geometric_normal);
        }
    }
    return sum;
}

vec3 clustered_lights(Shading s, vec3 position, vec2 pixel) {
    vec3 sum = vec3(0.0);
    uint first = first_cluster_word(cluster_at(pixel, view_depth(position)));
    for (uint word = 0; word < point_words(); word++) {
        for (uint bits = light_clusters.at[first + word]; bits != 0; bits &= bits - 1) {
            sum += point_light(s, point_lights.at[32 * word + findLSB(bits)], position);
        }
    }
    return sum;
}

// The radiance that leaves `surface` toward the camera. `pixel` is gl_FragCoord.xy.
vec3 shade(Surface surface, vec3 position, vec2 pixel) {
    Shading s;
    s.diffuse = surface.base_color * (1.0 - surface.metallic);
    s.reflectance = mix(vec3(DIELECTRIC_REFLECTANCE), surface.base_color, surface.metallic);
    s.normal = surface.normal;
    s.to_camera = direction_to_camera(position);
    s.facing = clamp(dot(s.normal, s.to_camera), 1e-3, 1.0);
    s.roughness = clamp(surface.roughness, MIN_ROUGHNESS, 1.0);
    vec2 response = environment_response(s.roughness, s.facing);
    s.multiple_scattering = 1.0 + s.reflectance * (1.0 / (response.x + response.y) - 1.0);

    vec3 mirrored = (s.reflectance * response.x + response.y) * s.multiple_scattering;
    vec3 sky = s.diffuse * (1.0 - mirrored) * sky_diffuse(s.normal)
        + mirrored * sky_reflection(reflect(-s.to_camera, s.normal), s.roughness);
    vec3 color = surface.emissive + sky * surface.occlusion;

    if (dot(s.normal, frame.sun_direction) > 0.0) {
        float visibility = sun_visibility(position, surface.geometric_normal);
        color += reflected(s, frame.sun_direction) * frame.sun_color * visibility;
    }
    if (frame.light_count != 0) color += clustered_lights(s, position, pixel);
    if (frame.spot_count != 0) color += clustered_spots(s, position, surface.geometric_normal, pixel);
    return color;
}

#endif
