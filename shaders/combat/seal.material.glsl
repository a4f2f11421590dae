// A seal of glowing script round a dark hole. It lies across Y with a radius of 1, and is written
// from +Z toward -X: anticlockwise from the top, to one who looks up at it from +Z.
//
// parameters[0]: its radiance; the share of a turn that is written.
// parameters[1]: the radians that it has turned; how far the hole is open; the radius within which
//                nothing is drawn.

#ifdef FRAGMENT_STAGE
const float TURN = 2.0 * PI;
const float GLYPHS = 22.0;
// The radius of the script's middle line, and half of a glyph's size.
const float SCRIPT = 0.85;
const float GLYPH_SIZE = 0.052;
const float STAR = 0.72;
const float HOLE = 0.5;

// The light of a line at this distance from its middle. One under a pixel wide fades instead.
float stroke(float away, float half_width, float pixel) {
    float reach = max(half_width, pixel);
    float line = half_width / reach * (1.0 - smoothstep(0.4 * reach, 1.6 * reach, abs(away)));
    return line + 0.07 * exp(-abs(away) / (3.0 * half_width));
}

float from_segment(vec2 point, vec2 start, vec2 end) {
    vec2 way = end - start;
    return distance(point, start + way * clamp(dot(point - start, way) / dot(way, way), 0.0, 1.0));
}

// The distance from a glyph that fills -1 to 1: a stem, and four strokes between nine points.
float from_glyph(vec2 point, uint number) {
    uint bits = (number + 3u) * 2654435761u;
    bits = (bits ^ (bits >> 15)) * 2246822519u;
    float stem = float(bits % 3u) - 1.0;
    float nearest = from_segment(point, vec2(stem, -1.0), vec2(stem, 1.0));
    for (uint line = 0u; line < 4u; line++) {
        uint choice = (bits >> (4u + 7u * line)) & 127u;
        uint first = choice % 9u;
        uint second = (first + 1u + choice / 9u % 5u) % 9u;
        vec2 start = vec2(first % 3u, first / 3u) - 1.0;
        nearest = min(nearest, from_segment(point, start, vec2(second % 3u, second / 3u) - 1.0));
    }
    return nearest;
}

// The radians from the middle of the nearest of so many equal sectors.
float within_sector(float angle, float count) {
    return (fract(angle / TURN * count + 0.5) - 0.5) * TURN / count;
}

float outer_band(float radius, float angle, float pixel) {
    float light = stroke(radius - 0.99, 0.009, pixel) + stroke(radius - 0.945, 0.004, pixel);
    light += stroke(radius - 0.765, 0.005, pixel);
    uint number = uint(mod(floor(angle / TURN * GLYPHS + 0.5), GLYPHS));
    vec2 own = vec2(within_sector(angle, GLYPHS) * radius, radius - SCRIPT) / GLYPH_SIZE;
    return light + stroke(from_glyph(own, number) * GLYPH_SIZE, 0.0055, pixel);
}

// Two squares that make a star, a bead in each of its points, and a toothed ring.
float inner_figure(float radius, float angle, float pixel) {
    float light = stroke(radius - STAR, 0.004, pixel) + stroke(radius - HOLE, 0.008, pixel);
    for (float offset = 0.0; offset < 0.2; offset += 0.125) {
        float side = radius * cos(within_sector(angle + offset * TURN, 4.0));
        light += stroke(side - STAR * sqrt(0.5), 0.005, pixel);
    }
    float across = within_sector(angle, 8.0);
    vec2 bead = radius * vec2(cos(across), sin(across)) - vec2(0.6, 0.0);
    light += stroke(length(bead) - 0.03, 0.004, pixel);
    vec2 tooth = vec2(within_sector(angle, 40.0) * radius, max(abs(radius - 0.455) - 0.018, 0.0));
    return light + stroke(length(tooth), 0.003, pixel);
}

void change_surface(inout Surface surface, Fragment fragment) {
    vec2 point = fragment.bind_position.xz;
    float pixel = 0.4 * length(fwidth(point));
    float written = fragment.parameters[0].w;
    float turn = fragment.parameters[1].x;
    float opening = fragment.parameters[1].y;
    float inside = fragment.parameters[1].z;
    float radius = length(point);
    float angle = atan(-point.x, point.y + 1e-9);

    float light = outer_band(radius, angle - 0.4 * turn, pixel);
    if (inside < STAR) light += inner_figure(radius, angle + turn, pixel);
    // A whirl of light runs down into the hole.
    float depth = HOLE * opening - radius;
    float dark = smoothstep(0.0, 0.04, depth);
    float whirl = 0.6 + 0.4 * sin(5.0 * (angle + 3.0 * turn) + 24.0 * radius);
    light = light * (1.0 - dark) + opening * whirl * exp(-abs(depth) * 22.0) * 0.7;
    light += 0.012 * (1.0 - dark) * (1.0 - smoothstep(0.95, 1.05, radius));

    // The pen is brightest where it is now.
    float behind = written * 1.02 - fract(angle / TURN);
    float pen = exp(-28.0 * max(behind, 0.0)) * (1.0 - smoothstep(0.9, 1.0, written));
    float shown = smoothstep(0.0, 0.008, behind) * smoothstep(inside - 0.04, inside, radius + 0.02);
    shown *= 1.0 - smoothstep(1.02, 1.14, radius);
    vec3 radiance = fragment.parameters[0].rgb;
    vec3 color = radiance * light * (1.0 + 4.0 * pen) + vec3(length(radiance) * light * pen);

    // Blending multiplies by alpha, while light adds whatever is behind it.
    surface.alpha = shown * clamp(max(dark, 0.5 * light), 0.02, 1.0);
    surface.base_color = color * shown / max(surface.alpha, 1e-4);
}
#endif
