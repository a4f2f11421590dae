// Reads a glTF metallic-roughness material at this fragment.

struct MapPlacement {
    // The rows of a 2x3 transform. `u.w` is 1 for the second UV set.
    vec4 u;
    vec4 v;
};

layout(set = 2, binding = 0) uniform Material {
    vec4 base_color;
    vec3 emissive;
    float alpha_cutoff;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    // In the order of the maps' bindings.
    MapPlacement placements[5];
} material;

layout(set = 2, binding = 1) uniform sampler2D base_color_map;
layout(set = 2, binding = 2) uniform sampler2D metallic_roughness_map;
layout(set = 2, binding = 3) uniform sampler2D normal_map;
layout(set = 2, binding = 4) uniform sampler2D occlusion_map;
layout(set = 2, binding = 5) uniform sampler2D emissive_map;

vec2 first_uv() {
    return vec2(position_u.w, normal_v.w);
}

vec2 map_uv(uint map) {
    if (!UV_TRANSFORMS) return first_uv();
    MapPlacement placement = material.placements[map];
    vec3 uv = vec3(placement.u.w != 0.0 ? second_uv : first_uv(), 1.0);
    return vec2(dot(placement.u.xyz, uv), dot(placement.v.xyz, uv));
}

vec4 read_base_color() {
    vec4 color = material.base_color;
    if (BASE_COLOR_MAP) color *= texture(base_color_map, map_uv(0));
    if (VERTEX_COLORS) color *= vertex_color;
    return color;
}

float visible_side() {
    return DOUBLE_SIDED && !gl_FrontFacing ? -1.0 : 1.0;
}

// The normal of the side that is seen.
vec3 read_geometric_normal() {
    if (FLAT_SHADED) return unit(cross(dFdy(position_u.xyz), dFdx(position_u.xyz)));
    return unit(normal_v.xyz) * visible_side();
}

vec3 read_mapped_normal(vec3 normal) {
    vec3 bump = texture(normal_map, map_uv(2)).xyz * 2.0 - 1.0;
    vec3 tangent = unit(world_tangent.xyz - normal * dot(normal, world_tangent.xyz));
    vec3 bitangent = cross(normal, tangent) * (world_tangent.w < 0.0 ? -1.0 : 1.0);
    vec3 tilt = bump.x * visible_side() * tangent + bump.y * bitangent;
    return unit(tilt * material.normal_scale + bump.z * normal);
}

Surface read_surface(vec4 base_color) {
    Surface surface = plain_surface(base_color.rgb, read_geometric_normal());
    surface.alpha = base_color.a;
    surface.metallic = material.metallic;
    surface.roughness = material.roughness;
    surface.emissive = material.emissive;
    if (METALLIC_ROUGHNESS_MAP) {
        vec4 texel = texture(metallic_roughness_map, map_uv(1));
        surface.roughness *= texel.g;
        surface.metallic *= texel.b;
    }
    if (NORMAL_MAP) surface.normal = read_mapped_normal(surface.normal);
    if (OCCLUSION_MAP) {
        surface.occlusion = mix(1.0, texture(occlusion_map, map_uv(3)).r, material.occlusion_strength);
    }
    if (EMISSIVE_MAP) surface.emissive *= texture(emissive_map, map_uv(4)).rgb;
    return surface;
}
