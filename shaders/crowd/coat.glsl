// A matt colour over a crowd's materials, and a rim that glows. `src/coat.rs` packs the numbers.
#ifndef CROWD_COAT
#define CROWD_COAT

#include <bunraku/frame.glsl>
#include <bunraku/surface.glsl>

const float COAT_ROUGHNESS = 0.62;
// The higher, the thinner the rim.
const float RIM_POWER = 6.5;

// From a whole number that holds three square roots, in bytes of which `one` stands for 1.
vec3 unpack_color(float number, float one) {
    uint bits = uint(number);
    vec3 root = vec3(uvec3(bits, bits >> 8, bits >> 16) & 255u) / one;
    return root * root;
}

// `coat` holds its colour, its cover, the rim's colour and the rim's radiance.
void put_on_coat(inout Surface surface, vec3 position, vec4 coat) {
    float cover = coat.y;
    surface.base_color = mix(surface.base_color, unpack_color(coat.x, 255.0), cover);
    surface.metallic *= 1.0 - cover;
    surface.roughness = mix(surface.roughness, max(surface.roughness, COAT_ROUGHNESS), cover);
    float grazing = 1.0 - abs(dot(surface.normal, direction_to_camera(position)));
    surface.emissive += unpack_color(coat.z, 255.0) * (coat.w * pow(max(grazing, 0.0), RIM_POWER));
}

#endif
