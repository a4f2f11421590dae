#version 460
// Stands a composite up as a card that faces the light of a shadow map.
#include "card.glsl"
#include "runs.glsl"

layout(location = 0) out vec2 at;
layout(location = 1) flat out uvec2 tile;

layout(push_constant) uniform Constants {
    uvec2 counts;
    uint view;
};

// Along the ray of the map that passes through a point: for the sun and for a spot light alike.
vec3 direction_to_light(vec3 point) {
    mat4 rows = transpose(frame.clip_from_world[view]);
    vec4 clip = frame.clip_from_world[view] * vec4(point, 1.0);
    vec3 ray = cross(rows[0].xyz * clip.w - rows[3].xyz * clip.x, rows[1].xyz * clip.w - rows[3].xyz * clip.y);
    return normalize(ray) * sign(dot(ray, rows[2].xyz * clip.w - rows[3].xyz * clip.z));
}

void main() {
    Run run;
    Quad quad;
    bool is_drawn = fetch(counts, run, quad) && (flags_of(run) & CASTS) != 0;
    tile = uvec2(quad.first_texel, quad.size);
    at = corner_of_vertex() * vec2(size_of(quad.size));
    vec2 point = (quad.origin + quad.across * at.x + quad.down * at.y) * run.texel_size;
    mat3 card = card_axes(direction_to_light(run.anchor));
    // What is on the right of the screen has its shadow there too.
    vec3 screen_right = transpose(frame.clip_from_world[0])[0].xyz;
    float side = dot(card[0], screen_right) < 0.0 ? -1.0 : 1.0;
    vec3 position = run.anchor + card[0] * (side * point.x) - card[1] * point.y;
    gl_Position = is_drawn ? project(view, position) : NOWHERE;
}
