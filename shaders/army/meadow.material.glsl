// Dry grass, trodden to earth along the valley's floor, with woods on the hills around the field.
// The first parameter is the field's reach along X and Z.

const vec3 LUSH = vec3(0.085, 0.125, 0.03);
const vec3 DRY = vec3(0.27, 0.235, 0.075);
const vec3 EARTH = vec3(0.2, 0.135, 0.075);
const vec3 WOODS = vec3(0.022, 0.048, 0.02);

float lattice(ivec2 corner) {
    uint mixed = uint(corner.x) * 0x9e3779b1u ^ uint(corner.y) * 0x85ebca77u;
    return float((mixed ^ mixed >> 15) * 0xc2b2ae3du >> 8) / 8388608.0 - 1.0;
}

// From -1 to 1, with bumps `size` metres apart. It fades out before it could shimmer.
float bumps(vec2 place, float size, float pixel) {
    float sharpness = 1.0 - smoothstep(0.3 * size, size, pixel);
    if (sharpness == 0.0) return 0.0;
    vec2 point = mat2(0.8, 0.6, -0.6, 0.8) * place / size;
    ivec2 cell = ivec2(floor(point));
    vec2 share = smoothstep(0.0, 1.0, fract(point));
    float near = mix(lattice(cell), lattice(cell + ivec2(1, 0)), share.x);
    float far = mix(lattice(cell + ivec2(0, 1)), lattice(cell + 1), share.x);
    return mix(near, far, share.y) * sharpness;
}

void change_surface(inout Surface surface, Fragment fragment) {
#ifdef FRAGMENT_STAGE
    vec2 place = fragment.bind_position.xz;
    float pixel = sqrt(length(dFdx(place)) * length(dFdy(place)));
    float broad = bumps(place, 170.0, pixel), patches = bumps(place.yx, 31.0, pixel);
    float clumps = bumps(place, 4.3, pixel), tufts = bumps(place.yx, 0.47, pixel);
    float blades = bumps(place, 0.06, pixel);

    vec3 color = mix(LUSH, DRY, clamp(0.5 + 0.3 * broad + 0.2 * patches + 0.14 * clumps + 0.12 * tufts, 0.0, 1.0));
    float outside = length(max(abs(place) - fragment.parameters[0].xy, 0.0));
    float trodden = 1.0 - (abs(place.y) + outside) / 42.0 + 0.35 * patches + 0.3 * clumps + 0.25 * tufts;
    color = mix(color, EARTH, 0.8 * smoothstep(0.25, 0.8, trodden));
    float wooded = min(outside / 160.0, 1.0) - 1.0 + broad + 0.35 * patches + 0.12 * clumps;
    color = mix(color, WOODS * (1.0 + 0.5 * clumps), smoothstep(0.0, 0.5, wooded + 0.2 * clumps) * min(outside / 20.0, 1.0));
    surface.base_color = color * (1.0 + 0.13 * tufts + 0.22 * blades);
#endif
}
