#version 460
// Covers a line in the world with a strip of four vertices, of one width on the screen.
#include <bunraku/frame.glsl>
#include "line.glsl"

layout(location = 0) in vec4 start_and_width;
layout(location = 1) in vec3 end;
layout(location = 2) in uint is_on_top;
layout(location = 3) in vec4 color;

layout(location = 0) flat out Line line;

// The near plane, and four sides well outside the picture, which keep pixel positions precise.
const vec4 PLANES[5] = vec4[](
    vec4(0, 0, -1, 1), vec4(1, 0, 0, 2), vec4(-1, 0, 0, 2), vec4(0, 1, 0, 2), vec4(0, -1, 0, 2));

// Cuts the line to the planes, and tells whether any of it is left.
bool cut(inout vec4 a, inout vec4 b) {
    for (int index = 0; index < PLANES.length(); index++) {
        float of_a = dot(PLANES[index], a), of_b = dot(PLANES[index], b);
        if (of_a < 0.0 && of_b < 0.0) return false;
        if (of_a < 0.0) a = mix(a, b, of_a / (of_a - of_b));
        else if (of_b < 0.0) b = mix(b, a, of_b / (of_b - of_a));
    }
    return true;
}

vec3 on_screen(vec4 clip) {
    return vec3((clip.xy / clip.w + 1.0) / 2.0 * picture_size, clip.z / clip.w);
}

void main() {
    vec4 a = project(0, relative_to_camera(start_and_width.xyz));
    vec4 b = project(0, relative_to_camera(end));
    bool is_seen = cut(a, b);
    float half_width = max(start_and_width.w * pixels_per_unit, 1.0) / 2.0;
    line = Line(on_screen(a), half_width, on_screen(b), is_on_top, color);

    vec2 span = line.end.xy - line.start.xy;
    vec2 along = (length(span) > 1e-3 ? normalize(span) : vec2(1.0, 0.0)) * (half_width + 1.0);
    vec2 corner = gl_VertexIndex < 2 ? line.start.xy - along : line.end.xy + along;
    corner += vec2(-along.y, along.x) * ((gl_VertexIndex & 1) == 0 ? 1.0 : -1.0);
    gl_Position = vec4(is_seen ? corner / picture_size * 2.0 - 1.0 : vec2(0.0), 0.0, 1.0);
}
