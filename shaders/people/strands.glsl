// Hair, brows and lashes. Strands run along V.

// As in paint.rs and hair.rs.
const float SHEER = 0.4, FULL = 1.3;
// A lock's width, in the shell's units of U.
const float LOCK_WIDTH = 0.2;

// Bundles, thin bundles and single strands, each from -1 to 1, and how far each shows.
vec3 strands_at(vec2 uv, float footprint, out vec3 shown) {
    const vec3 ACROSS = vec3(17.0, 53.0, 150.0), ALONG = vec3(0.7, 1.1, 1.7);
    vec3 strands;
    for (int size = 0; size < 3; size++) {
        shown[size] = resolved(ACROSS[size], footprint);
        strands[size] = shown[size] > 0.0 ? noise(vec3(uv * vec2(ACROSS[size], ALONG[size]), size)) : 0.0;
    }
    return strands * shown;
}

void hair_surface(inout Surface surface, Fragment fragment, Slopes slopes, uint finish) {
    // Both sides of a card are lit as the head of hair is.
    surface.normal *= gl_FrontFacing ? 1.0 : -1.0;
    surface.geometric_normal = surface.normal;
    float width = finish == LOCK ? LOCK_WIDTH : 1.0;
    vec3 shown, strands = strands_at(fragment.uv * vec2(width, 1.0), width * length(transpose(slopes.uv)[0]), shown);
    surface.base_color = min(surface.base_color * max(1.0 + dot(strands, vec3(0.26, 0.46, 0.55)), 0.3), 1.0);
    // The white gloss of a plain surface would grey it. `sheen` takes its place.
    surface.metallic = 0.55;
    surface.roughness = 0.9;
    if (!ALPHA_BLEND) return;

    // As hair thins out, its dark strands end first. Those too fine to see become a haze.
    const vec3 SHARES = vec3(0.18, 0.36, 0.36);
    float density = surface.alpha * FULL / SHEER;
    if (finish == LOCK) density *= sqrt(max(sin(PI * fract(fragment.uv.x)), 0.0));
    float blur = 0.45 - 0.35 * dot(shown, SHARES);
    float edge = density + dot(strands, SHARES) * min(4.0 * density * max(1.05 - density, 0.0), 1.0);
    surface.alpha = smoothstep(0.5 - blur, 0.5 + blur, edge);
}

// The way that hair falls over the head. That of its own card would break a highlight into patches.
vec3 downhill(Slopes slopes, vec3 normal) {
    vec3 bound_facing = cross(slopes.bind_position[0], slopes.bind_position[1]);
    vec3 facing = cross(slopes.position[0], slopes.position[1]);
    facing *= inversesqrt(max(dot(facing, facing), 1e-36));
    vec3 up = gradient(slopes, facing, transpose(slopes.bind_position)[1])
        + facing * bound_facing.y * inversesqrt(max(dot(bound_facing, bound_facing), 1e-36));
    vec3 down = normal * dot(normal, up) - up;
    return down / max(length(down), 1e-3);
}

// A cylinder's two highlights: a white one off its surface, and a coloured one from inside it.
vec3 sheen(Surface surface, Fragment fragment, Slopes slopes) {
    vec3 normal = surface.normal, view = direction_to_camera(fragment.position), sun = frame.sun_direction;
    vec3 along = downhill(slopes, normal);
    float strand = clamp(luminance(surface.base_color) / max(luminance(fragment.parameters[0].rgb), 1e-4), 0.0, 2.0);
    float shift = 0.3 * (strand - 0.9);

    float lit = sun_at(fragment.position + normal * 0.012);
    vec3 lights[2] = {frame.sun_color / PI * lit * smoothstep(-0.25, 0.4, dot(normal, sun)), 0.5 * sky_diffuse(normal)};
    vec3 halfways[2] = {normalize(sun + view), normalize(vec3(0.0, 0.8, 0.0) + view)};
    vec3 color = surface.base_color * (0.1 * lights[0] + 0.9 * lights[1]);
    for (int light = 0; light < 2; light++) {
        vec2 tilts = dot(along, halfways[light]) + (shift + vec2(0.06, -0.14)) * dot(normal, halfways[light]);
        vec2 lobes = exp(-tilts * tilts * vec2(110.0, 24.0));
        color += lights[light] * (strand * (0.085 * lobes.x + 0.014) + 0.6 * surface.base_color * lobes.y);
    }
    return color * surface.occlusion;
}

float brow_coverage(float density, Fragment fragment, Slopes slopes) {
    vec3 place = vec3(fragment.uv * vec2(2100.0, 170.0), 0.5);
    float hairs = smoothstep(0.0, 0.7, noise(place) + 1.2 * density - 0.5);
    return mix(0.85 * density, mix(0.3 * density, 0.9, hairs), resolved(1100.0, slopes.footprint)) * smoothstep(0.0, 0.2, density);
}

float lash_coverage(float density, Fragment fragment, Slopes slopes) {
    const float COUNT = 46.0;
    float along_lid = fragment.uv.x * COUNT, lash = hash(vec3(along_lid, 0.0, 0.0));
    float reach = (0.75 + 0.4 * lash) * (0.6 + 0.4 * sin(PI * fragment.uv.x)) * (0.3 + 0.7 * density);
    float width = clamp(1.0 - fragment.uv.y / reach, 0.0, 1.0) * (0.1 + 1.2 * density);
    float off_middle = abs(2.0 * fract(along_lid) - 1.0 + (lash - 0.5) * fragment.uv.y);
    return mix(min(width, 1.0), smoothstep(width + 0.15, width - 0.15, off_middle) * min(6.0 * width, 1.0), resolved(1500.0, slopes.footprint));
}
