// Hair, brows and lashes. Strands run along V.

// As in paint.rs and hair.rs.
const float SHEER = 0.4, FULL = 1.3;
// A lock's width, in the shell's units of U.
const float LOCK_WIDTH = 0.2;

// As in locks.rs.
const float WAVELENGTH = 0.17;

// What `hair_surface` leaves for `hair_color`.
struct Tress {
    // The brightness of its strands, about 1.
    float tone;
    // How far they lean out of the head of hair, as a sine.
    float lean;
    // How much light gets between the locks.
    float openness;
} tress;

// Locks, bundles, thin bundles and single strands, each from -1 to 1, and how far each shows.
// Each has faded out before a pixel spans half of its period, so that none shimmers.
vec4 strands_at(vec2 uv, float footprint, out vec4 shown) {
    const vec4 ACROSS = vec4(6.0, 17.0, 53.0, 150.0), ALONG = vec4(0.6, 0.7, 1.1, 1.7);
    vec4 strands;
    for (int size = 0; size < 4; size++) {
        shown[size] = resolved(ACROSS[size], footprint);
        strands[size] = shown[size] > 0.0 ? noise(vec3(uv * vec2(ACROSS[size], ALONG[size]), size)) : 0.0;
    }
    return strands * shown;
}

void hair_surface(inout Surface surface, Fragment fragment, Slopes slopes, uint finish) {
    // Both sides of a card are lit as the head of hair is.
    surface.normal *= gl_FrontFacing ? 1.0 : -1.0;
    surface.geometric_normal = surface.normal;
    vec2 change = transpose(slopes.uv)[0];
    float width = finish == LOCK ? LOCK_WIDTH : 1.0, across = 2.0 * fract(fragment.uv.x) - 1.0;
    vec4 shown, strands = strands_at(fragment.uv * vec2(width, 1.0), width * length(change), shown);
    tress.tone = max(1.0 + dot(strands, vec4(0.2, 0.36, 0.46, 0.5)), 0.25);
    tress.lean = dot(strands, vec4(0.1, 0.09, 0.08, 0.06));
    tress.openness = 1.0 + 0.35 * strands.x;
    if (finish == LOCK) {
        // It is round, and shades its neighbours.
        float sharp = resolved(2.0, length(change));
        vec3 side = gradient(slopes, surface.normal, change);
        surface.normal = normalize(surface.normal + side * (0.45 * across * sharp / max(length(side), 1e-6)));
        tress.openness = mix(0.95, 1.15 - 0.7 * across * across, sharp);
        tress.lean += 0.16 * hash(vec3(fragment.uv.x, 0.0, 0.0)) - 0.08;
    }
    surface.base_color = min(surface.base_color * tress.tone, 1.0);
    // The white gloss of a plain surface would grey it. `hair_color` takes its place.
    surface.metallic = 0.55;
    surface.roughness = 0.9;
    if (!ALPHA_BLEND) return;

    // As hair thins out, its dark strands end first. Those too fine to see become a haze.
    vec4 shares = vec4(finish == LOCK ? 0.0 : 0.12, 0.24, 0.36, 0.3);
    float density = surface.alpha * FULL / SHEER;
    if (finish == LOCK) density *= sqrt(max(1.0 - across * across, 0.0)) * (1.0 - 0.3 * across * across);
    float blur = 0.48 - 0.35 * dot(shown, shares);
    float edge = density + dot(strands, shares) * min(4.0 * density * max(1.05 - density, 0.0), 1.0);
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

// Adds a cylinder's two highlights: a white one off its surface, and a coloured one from inside it.
// They come from the sun, the sky overhead, and the sky behind the eye, which hanging hair mirrors.
vec3 hair_color(vec3 color, Surface surface, Fragment fragment, Slopes slopes) {
    vec3 normal = surface.normal, view = direction_to_camera(fragment.position), sun = frame.sun_direction;
    vec3 along = downhill(slopes, normal), place = fragment.bind_position;
    float hanging = smoothstep(0.85, 1.0, -normalize(along + 1e-6).y);
    float wave = sin(2.0 * PI * place.y / WAVELENGTH + 14.0 * place.x + 3.0 * tress.lean);
    float shift = tress.lean + 0.2 * hanging * wave * resolved(4.0 / WAVELENGTH, slopes.footprint);

    float lit = sun_at(fragment.position + normal * 0.012);
    vec3 behind = normalize(view + vec3(0.0, 0.55, 0.0));
    // Much of the sky there is the pale horizon.
    vec3 open_sky = sky_diffuse(behind);
    vec3 lights[3] = {frame.sun_color / PI * lit * smoothstep(-0.25, 0.4, dot(normal, sun)), 0.5 * sky_diffuse(normal), 0.8 * mix(open_sky, vec3(luminance(open_sky)), 0.7)};
    vec3 ways[3] = {sun, vec3(0.0, 0.8, 0.0), behind};
    // The sun's white highlight would grey a fringe, and dark hair in the shade has only the sky's.
    const vec3 GLOSS = vec3(0.04, 0.1, 0.17);
    vec3 sheen = surface.base_color * (0.1 * lights[0] + 1.3 * lights[1]);
    for (int light = 0; light < 3; light++) {
        vec3 halfway = normalize(ways[light] + view);
        float facing = max(dot(normal, halfway), 0.0);
        vec2 tilts = dot(along, halfway) + (shift + vec2(0.04, -0.14)) * facing;
        vec2 lobes = exp(-tilts * tilts * vec2(70.0, 20.0)) * (0.3 + 0.7 * facing * facing);
        sheen += lights[light] * (tress.tone * GLOSS[light] * (lobes.x + 0.13) + 0.7 * surface.base_color * lobes.y);
    }
    return (color * (0.4 + 0.6 * surface.occlusion) + sheen * surface.occlusion) * tress.openness;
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
    return mix(min(width, 1.0), (1.0 - smoothstep(width - 0.15, width + 0.15, off_middle)) * min(6.0 * width, 1.0), resolved(1500.0, slopes.footprint));
}
