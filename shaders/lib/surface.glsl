#ifndef BUNRAKU_SURFACE
#define BUNRAKU_SURFACE

// A point of a metallic-roughness material. Colours are linear and directions have unit length.
struct Surface {
    vec3 base_color;
    float alpha;
    vec3 normal;
    // The normal before any normal map, which places the shadow lookup.
    vec3 geometric_normal;
    float metallic;
    float roughness;
    vec3 emissive;
    // How much of the sky's light arrives, from 0 to 1.
    float occlusion;
};

// An opaque, half-rough dielectric.
Surface plain_surface(vec3 base_color, vec3 normal) {
    return Surface(base_color, 1.0, normal, normal, 0.0, 0.5, vec3(0.0), 1.0);
}

#endif
