// Burns a model away from the feet up. parameters[0].x is the progress, from 0 to 1.

const float HEIGHT = 1.8;
const float RAGGEDNESS = 0.22;
const float EMBER_WIDTH = 0.05;
const vec3 EMBER = vec3(14.0, 3.0, 0.4);

// Smooth bumps from -1 to 1.
float bumps(vec3 point) {
    vec3 bent = point + 0.8 * sin(1.7 * point.yzx);
    return dot(sin(bent), cos(bent.zxy)) / 1.5;
}

// Metres from the burning edge; negative where the surface is gone.
float distance_to_edge(Fragment fragment) {
    float margin = RAGGEDNESS + EMBER_WIDTH;
    float edge = mix(-margin, HEIGHT + margin, fragment.parameters[0].x);
    return fragment.bind_position.y - edge + RAGGEDNESS * bumps(16.0 * fragment.bind_position);
}

// The shadow passes call this too.
bool keep_fragment(Fragment fragment) {
    return distance_to_edge(fragment) > 0.0;
}

void change_surface(inout Surface surface, Fragment fragment) {
    float heat = 1.0 - smoothstep(0.0, EMBER_WIDTH, distance_to_edge(fragment));
    surface.base_color *= 1.0 - heat;
    surface.emissive += EMBER * heat * heat;
}
