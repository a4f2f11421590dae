// Waves that roll in and run up the sand. `uv.x` is the height of the sand below.
#include "noise.glsl"

const vec3 SHALLOW = vec3(0.06, 0.42, 0.38);
const vec3 DEEP = vec3(0.006, 0.09, 0.2);
const float WAVE_HEIGHT = 0.06;

// It rises with time, and a crest passes at every whole turn.
float wave_phase(vec2 point) {
    return 1.1 * frame.time - 0.85 * point.y + 0.9 * sin(0.21 * point.x) + 0.3 * sin(0.57 * point.x);
}

void move_vertex(inout Vertex vertex) {
    // Far out, the mesh is too coarse to carry a wave.
    float near = 1.0 - smoothstep(25.0, 45.0, length(vertex.bind_position.xz));
    vertex.position.y += WAVE_HEIGHT * near * cos(wave_phase(vertex.bind_position.xz));
}

void change_surface(inout Surface surface, Fragment fragment) {
#ifdef FRAGMENT_STAGE
    vec2 point = fragment.bind_position.xz, drift = vec2(0.1, -0.45) * frame.time;
    float phase = wave_phase(point), pixel = length(fwidth(point));
    float depth = max(fragment.position.y - fragment.origin.y - fragment.uv.x, 0.0);

    vec2 chop = vec2(noise(point * vec2(0.9, 2.0) + drift), noise(point * vec2(0.3, 0.8) + 0.6 * drift));
    float lace = 0.6 * noise(point * vec2(2.5, 5.0) + 2.0 * drift) + 0.4 * noise(point * 13.0);
    vec2 slope = (chop - 0.5) * vec2(0.16, 0.3) + (lace - 0.5) * 0.1 - vec2(0.0, 0.06 * sin(phase));
    slope *= smoothstep(0.0, 0.2, depth) / (1.0 + 0.4 * pixel);
    surface.normal = normalize(vec3(slope.x, 1.0, slope.y));

    float crest = smoothstep(0.6, 1.0, cos(phase - 0.4)) * (1.0 - smoothstep(0.2, 0.75, depth));
    float edge = 1.0 - smoothstep(0.005, 0.045, depth);
    float foam = smoothstep(0.0, 0.25, max(edge, crest * (0.45 + 0.6 * chop.x)) - lace);
    vec3 water = mix(SHALLOW, DEEP, 1.0 - exp(-0.9 * depth));
    surface.base_color = mix(mix(WET_SAND, water, 1.0 - exp(-7.0 * depth)), vec3(0.85), foam);
    surface.roughness = mix(0.14 + min(0.1 * pixel, 0.3), 0.8, foam);
#endif
}
