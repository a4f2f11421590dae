// Darkens a model, lights its rim, and takes away what lies beyond a plane, whose edge burns.
//
// parameters[0]: the glow's colour as three bytes; the rim's strength; the darkness, the raggedness
//                and the burn as three bytes; the distance along the normal at which stretching begins.
// parameters[1]: the plane's normal times the stretch; its distance from the entity's origin.

// Metres, at a raggedness of 1.
const float RAGGED_REACH = 0.25;
const float CLEAN_BURN_WIDTH = 0.03;
const float BURN_RADIANCE = 14.0;
// The higher, the thinner the rim: on a model's own colours, and on a dark one.
const float OPEN_RIM_POWER = 2.5;
const float RIM_POWER = 6.5;
// The share of the first that shows face on, so that a thin, flat thing has one too.
const float OPEN_RIM_FLOOR = 0.14;
// What a darkness of 1 leaves of a colour: cold, and nearly black.
const vec3 DARK = vec3(0.007, 0.009, 0.015);

vec3 three_bytes(float number) {
    uint bits = uint(number);
    return vec3(bits >> 16, (bits >> 8) & 255u, bits & 255u) / 255.0;
}

// Smooth bumps from about -1 to 1.
float bumps(vec3 point) {
    vec3 bent = point + 0.8 * sin(1.7 * point.yzx);
    return dot(sin(bent), cos(bent.zxy)) / 1.5;
}

// Metres from the burning edge; negative where the surface is gone.
float inside_edge(Fragment fragment) {
    vec4 plane = fragment.parameters[1];
    vec3 own = fragment.position - fragment.origin;
    float depth = plane.w - dot(own, normalize(plane.xyz));
    float reach = RAGGED_REACH * three_bytes(fragment.parameters[0].z).y;
    if (reach == 0.0 || abs(depth) > 3.0 * reach) return depth;
    return depth + reach * (0.65 * bumps(2.8 * own / reach) + 0.35 * bumps(7.3 * own.zxy / reach));
}

void move_vertex(inout Vertex vertex) {
    vec4 plane = vertex.parameters[1];
    float stretch = length(plane.xyz);
    vec3 normal = plane.xyz / stretch;
    float past = dot(vertex.position - vertex.origin, normal) - vertex.parameters[0].w;
    if (stretch > 1.001) vertex.position += normal * (max(past, 0.0) * (stretch - 1.0));
}

bool keep_fragment(Fragment fragment) {
    return inside_edge(fragment) > 0.0;
}

void change_surface(inout Surface surface, Fragment fragment) {
    vec3 glow = three_bytes(fragment.parameters[0].x);
    glow *= glow;
    vec3 style = three_bytes(fragment.parameters[0].z);
    float darkness = style.x;
    surface.base_color = mix(surface.base_color, DARK, darkness);
    surface.metallic *= 1.0 - darkness;
    surface.roughness = mix(surface.roughness, max(surface.roughness, 0.62), darkness);
    // The last of the darkness takes the sheen and the model's own glow too.
    float ink = smoothstep(0.96, 1.0, darkness);
    surface.metallic = mix(surface.metallic, 1.0, ink);
    surface.roughness = mix(surface.roughness, 1.0, ink);
    surface.emissive *= 1.0 - ink;

    float open = max(1.0 - 2.0 * darkness, 0.0);
    float grazing = 1.0 - abs(dot(surface.normal, direction_to_camera(fragment.position)));
    float rim = pow(max(grazing, 0.0), mix(RIM_POWER, OPEN_RIM_POWER, open)) + OPEN_RIM_FLOOR * open;
    surface.emissive += glow * (fragment.parameters[0].y * rim);

    float width = mix(CLEAN_BURN_WIDTH, 0.3 * RAGGED_REACH * style.y, step(0.001, style.y));
    float heat = style.z * (1.0 - smoothstep(0.0, width, inside_edge(fragment)));
    surface.base_color *= 1.0 - heat;
    // The very edge is whiter, as hotter things are.
    surface.emissive += mix(glow, sqrt(glow), 0.4 * heat * heat) * (BURN_RADIANCE * heat * heat);
}
