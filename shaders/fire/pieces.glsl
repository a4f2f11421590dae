// The distance fields of the rigid pieces of a burning model, as the frame shows them.
#ifndef FIRE_PIECES
#define FIRE_PIECES

struct Piece {
    // Between the world and the field, whose samples lie on whole numbers.
    mat3x4 from_world;
    mat3x4 to_world;
    uvec3 size;
    uint first_sample;
    // The cells of the flames' volume that it may heat.
    uvec3 first_cell;
    // Metres between samples.
    float spacing;
    uvec3 cells;
    float padding;
};

layout(set = 1, binding = 5) readonly buffer Pieces { Piece at[]; } pieces;
layout(set = 2, binding = 1) readonly buffer Distances { float at[]; } distances;

// Metres to the nearest burning face, or to the field's box if that is farther than `limit`.
float distance_to_faces(Piece piece, vec3 place, float limit) {
    vec3 inside = clamp(place, vec3(0.0), vec3(piece.size) - 1.001);
    float outside = distance(place, inside);
    if (outside * piece.spacing > limit) return outside * piece.spacing;
    uvec3 low = uvec3(inside);
    vec3 share = fract(inside);
    uint row = piece.size.x, layer = row * piece.size.y;
    uvec4 at = piece.first_sample + low.z * layer + low.y * row + low.x + uvec4(0, row, layer, layer + row);
    vec4 left = vec4(distances.at[at.x], distances.at[at.y], distances.at[at.z], distances.at[at.w]);
    vec4 right = vec4(distances.at[at.x + 1], distances.at[at.y + 1], distances.at[at.z + 1], distances.at[at.w + 1]);
    vec4 rows = mix(left, right, share.x);
    vec2 layers = mix(rows.xz, rows.yw, share.y);
    float within = mix(layers.x, layers.y, share.z);
    // The faces lie at least one sample inside the box.
    return sqrt(within * within + outside * (outside + 2.0)) * piece.spacing;
}

#endif
