#version 460
// An anti-aliased line with round ends, tested against the scene's depth.
#include <bunraku/frame.glsl>
#include "line.glsl"

layout(location = 0) flat in Line line;
layout(location = 0) out vec4 target;

layout(set = 1, binding = 0) uniform sampler2D scene_depth;

// The share of its depth by which a line may lie behind a surface. An orthographic depth is linear
// over the whole view, so it needs much less.
const float PERSPECTIVE_SLACK = 1e-3, ORTHOGRAPHIC_SLACK = 2e-5;

// Compares the line's middle with the farthest of the four samples around it. A line that lies on a
// surface is then whole, however steeply that is seen.
bool is_hidden(vec3 middle) {
    vec4 depths = textureGather(scene_depth, middle.xy / picture_size);
    float farthest = min(min(depths.x, depths.y), min(depths.z, depths.w));
    float slack = mix(ORTHOGRAPHIC_SLACK, PERSPECTIVE_SLACK, frame.perspective);
    return middle.z * (1.0 + slack) < farthest;
}

void main() {
    vec2 span = line.end.xy - line.start.xy;
    float along = dot(gl_FragCoord.xy - line.start.xy, span) / max(dot(span, span), 1e-6);
    vec3 middle = mix(line.start, line.end, clamp(along, 0.0, 1.0));
    float coverage = clamp(line.half_width + 0.5 - distance(gl_FragCoord.xy, middle.xy), 0.0, 1.0);
    if (line.is_on_top == 0 && is_hidden(middle)) coverage = 0.0;
    target = line.color * coverage;
}
