// Skin: blotches, pores and the scalp's hair, and light that comes out beside where it went in.

// How far past the edge of the light each colour gets, as a cosine.
const vec3 SCATTER_REACH = vec3(0.42, 0.17, 0.11);

void skin_surface(inout Surface surface, Fragment fragment, Slopes slopes) {
    vec3 place = fragment.bind_position;
    float blotch = noise(place * 31.0) + 0.7 * noise(place * 120.0) * resolved(120.0, slopes.footprint);
    surface.base_color *= 1.0 + blotch * vec3(0.02, 0.045, 0.05);
    surface.roughness += 0.025 * blotch;

    float grain = 0.0, detail = resolved(700.0, slopes.footprint);
    if (detail > 0.0) {
        vec4 pores = noise_gradient(slopes, surface.normal, place, vec3(1100.0));
        grain = pores.w * detail;
        surface.normal = tilted(surface.normal, pores.xyz * 0.00003 * detail);
        float freckle = smoothstep(0.6, 1.0, noise(place * 420.0)) * detail;
        surface.base_color *= (1.0 + 0.03 * grain) * (1.0 - freckle * vec3(0.07, 0.11, 0.13));
        surface.roughness -= 0.04 * grain;
    }

    vec4 hair = fragment.parameters[0];
    float scalp = smoothstep(0.0, 1.2, surface.alpha + 0.45 * grain) * hair.a;
    surface.base_color = mix(surface.base_color, hair.rgb * 0.7, min(scalp * (0.86 + 0.22 * grain), 1.0));
    surface.roughness = mix(surface.roughness, 0.8, scalp);
}

vec3 scattered_light(Surface surface, vec3 position) {
    vec3 normal = surface.geometric_normal, sun = frame.sun_direction;
    float cosine = dot(normal, sun);
    vec3 light = 0.22 * surface.base_color * sky_diffuse(normal);
    if (cosine > -SCATTER_REACH.r) {
        float lit = sun_at(position + normal * 0.008);
        vec3 edge = max(SCATTER_REACH - abs(cosine), 0.0);
        vec3 spread = edge * edge / (3.0 * SCATTER_REACH) * lit;
        // Light creeps into the edge of a cast shadow too.
        spread += SCATTER_REACH * SCATTER_REACH * 0.4 * lit * max(cosine, 0.0);
        light += spread * frame.sun_color / PI;
    }
    return light * surface.base_color;
}
