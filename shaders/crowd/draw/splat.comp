#version 460
// Draws the impostors or the specks of one list into the canvas.
//
// An impostor is a dozen or so pieces, each of which an affine map carries from the unit ball to
// its place in the pose. A piece has a small picture from each direction, with depth, normal and
// colour. A speck is one piece that holds the whole member in the nearest of a few poses.
#include "canvas.glsl"
#include "commands.glsl"
#include "crowd.glsl"

layout(local_size_x = SPLAT_THREADS) in;

layout(constant_id = 1) const bool SPECKS = false;

// As in `src/bake/impostors.rs`: a piece's pictures along each side of the octahedral map, the
// poses of a clip that have a speck, and the sizes of member that the two colours are filtered for.
const float VIEWS = SPECKS ? 6.0 : 12.0;
const uint SPECK_POSES = 8;
const float LARGE = SPECKS ? 4.0 : 32.0;
const float SMALL = SPECKS ? 0.5 : 4.0;

struct Piece {
    uint first_texel;
    // Texels along a side of each picture.
    uint side;
    // Half the side of the cube that holds the piece too.
    float cube;
    uint part;
};

layout(set = 1, binding = 2) readonly buffer Commands { SplatCommand splats[2]; } commands;
layout(set = 1, binding = 3) readonly buffer Entries { uint at[]; } entries;
layout(set = 1, binding = 4) buffer Canvas { uint at[]; } canvas;
// The impostor's, then the specks of each clip.
layout(set = 3, binding = 4) readonly buffer Pieces { Piece at[]; } pieces;
// Three rows for each map, as 16-bit fractions of `crowd.reach`. Each speck's comes first.
layout(set = 3, binding = 5) readonly buffer PieceFrames { uvec2 at[]; } piece_frames;
// Three words each, laid out by `src/bake/pictures.rs`.
layout(set = 3, binding = 6) readonly buffer Texels { uint at[]; } texels;

layout(push_constant) uniform Constants { uint view; };

Member member;
Affine to_world;
// From model space to pixels times w (x and y), to depth times w, and to w.
mat4 view_rows;
// How far the colour goes from that of a large member to that of a small one.
float blur;

// One of a piece's pictures, as it lies in the view.
struct Picture {
    uint first_texel;
    float side;
    // Between the picture's coordinates, from -1 to 1, and a pixel's offset from the piece's centre.
    mat2 to_pixels;
    mat2 from_pixels;
    // How those change along the line of sight, for each unit of height.
    vec2 parallax;
    // The depth at its centre, and its change with those coordinates and with a texel's height.
    float depth;
    vec3 depth_slope;
    // Packed. No part of the piece is nearer.
    uint nearest;
    // From the piece's axes to the world's.
    mat3 turn;
};

vec4 frame_row(uint index) {
    uvec2 bits = piece_frames.at[index];
    return vec4(unpackSnorm2x16(bits.x), unpackSnorm2x16(bits.y)) * crowd.reach;
}

Affine piece_frame(uint map) {
    return Affine(frame_row(3 * map), frame_row(3 * map + 1), frame_row(3 * map + 2));
}

void paint(Picture picture, uint texel, uint shape, uint word, uint depth) {
    uint large = texels.at[texel + 1], small = texels.at[texel + 2];
    // Square roots of the linear colour, as the canvas holds them too.
    vec3 color = mix(unpackUnorm4x8(large).rgb, unpackUnorm4x8(small).rgb, blur);
    color *= sqrt(tint_of(member, small >> 24));
    atomicMax(canvas.at[word], depth | pack_normal(picture.turn * unpack_normal(shape >> 8)));
    atomicMax(canvas.at[word + 1], depth | pack_pair(color.rg));
    atomicMax(canvas.at[word + 2], depth | pack_pair(vec2(color.b, 0.0)) | (large >> 24) << 7);
}

uint texel_at(Picture picture, vec2 place) {
    uvec2 cell = uvec2(clamp((0.5 * place + 0.5) * picture.side, 0.0, picture.side - 1.0));
    return 3 * (picture.first_texel + cell.y * uint(picture.side) + cell.x);
}

float height_of(uint shape) {
    return (float(shape & 255u) - 128.0) / 127.0;
}

void draw_pixel(Picture picture, vec2 pixel, vec2 center) {
    vec2 place = picture.from_pixels * (pixel - center);
    if (!(dot(place, place) < 1.0)) return;
    uint word = pixel_word(uvec2(pixel)), held = canvas.at[word];
    if (picture.nearest < (held & ~SURFACE_MASK)) return;
    uint texel = texel_at(picture, place), shape = texels.at[texel];
    if (shape == 0) return;
    if (!SPECKS) {
        // The picture was taken from a little to the side, so the ray meets another of its texels.
        uint met = texel_at(picture, place + height_of(shape) * picture.parallax), met_shape = texels.at[met];
        if (met_shape != 0) {
            texel = met;
            shape = met_shape;
        }
    }
    // A speck loses a texel if both its nearest and its farthest part are hidden.
    if (SPECKS && !member_shows_part(member, shape >> 22) && !member_shows_part(member, texels.at[texel + 2] >> 24)) return;

    float depth = picture.depth + dot(picture.depth_slope, vec3(place, height_of(shape)));
    if (!FOR_SHADOW && (depth > 1.0 || depth < 0.0)) return;
    uint bits = pack_depth(depth);
    if (bits < (held & ~SURFACE_MASK)) return;
    if (held == 0) canvas.at[tile_word(uvec2(pixel))] = 1;
    if (FOR_SHADOW) atomicMax(canvas.at[word], bits);
    else paint(picture, texel, shape, word, bits);
}

// `across`, `down` and `nearer` are the gradients of the pixel and of depth in the piece's space.
Picture nearest_picture(Piece piece, Affine map, vec3 across, vec3 down, vec3 nearer, float depth) {
    vec3 to_viewer = cross(unit(across), unit(down));
    if (dot(to_viewer, nearer) < 0.0) to_viewer = -to_viewer;
    vec2 cell = min(floor((0.5 * fold_direction(to_viewer) + 0.5) * VIEWS), VIEWS - 1.0);
    vec3 w = normalize(unfold_direction((cell + 0.5) * (2.0 / VIEWS) - 1.0));
    vec3 u = normalize(vec3(w.z, 0.0, -w.x)), v = cross(w, u);

    Picture picture;
    picture.first_texel = piece.first_texel + uint(cell.y * VIEWS + cell.x) * (piece.side * piece.side + 1) + 1;
    picture.side = float(piece.side);
    picture.to_pixels = mat2(dot(across, u), dot(down, u), dot(across, v), dot(down, v));
    picture.from_pixels = inverse(picture.to_pixels);
    picture.depth = depth;
    vec3 sight = to_viewer / dot(to_viewer, w);
    picture.parallax = vec2(dot(sight, u), dot(sight, v));
    picture.depth_slope = vec3(dot(nearer, u), dot(nearer, v), dot(nearer, sight));
    picture.nearest = pack_depth(depth + length(picture.depth_slope.xy) + abs(picture.depth_slope.z));
    if (!FOR_SHADOW) {
        Affine m = compose(to_world, map);
        mat3 axes = transpose(mat3(m.x.xyz, m.y.xyz, m.z.xyz));
        picture.turn = mat3(unit(axes[0]), unit(axes[1]), unit(axes[2]));
    }
    return picture;
}

// Narrows the pixels to those around one of the two rectangles of a picture's outline.
void keep_within(inout vec2 first, inout vec2 last, vec2 center, mat2 to_pixels, uint rectangle) {
    vec4 sides = unpackSnorm4x8(rectangle);
    vec2 middle = center + to_pixels * (0.5 * (sides.zw + sides.xy));
    vec2 reach = mat2(abs(to_pixels[0]), abs(to_pixels[1])) * (0.5 * (sides.zw - sides.xy));
    first = max(first, ceil(middle - reach));
    last = min(last, floor(middle + reach));
}

void draw_piece(Piece piece, Affine map) {
    vec4 x = row_times(view_rows[0], map), y = row_times(view_rows[1], map), z = row_times(view_rows[2], map);
    vec4 w = FOR_SHADOW ? vec4(0.0, 0.0, 0.0, 1.0) : row_times(view_rows[3], map);
    float shrink = 1.0 / w.w;
    vec3 center = vec3(x.w, y.w, z.w) * shrink;
    vec3 across = (x.xyz - center.x * w.xyz) * shrink, down = (y.xyz - center.y * w.xyz) * shrink;

    vec2 in_cube = piece.cube * vec2(dot(abs(across), vec3(1.0)), dot(abs(down), vec3(1.0)));
    vec2 reach = min(vec2(length(across), length(down)), in_cube);
    vec2 first = max(ceil(center.xy - reach), 0.0);
    vec2 last = min(floor(center.xy + reach), vec2(canvas_size() - 1));
    if (!(w.w > 0.0 && first.x <= last.x && first.y <= last.y)) return;

    Picture picture = nearest_picture(piece, map, across, down, (z.xyz - center.z * w.xyz) * shrink, center.z);
    uint outline = 3 * (picture.first_texel - 1);
    keep_within(first, last, center.xy, picture.to_pixels, texels.at[outline]);
    keep_within(first, last, center.xy, picture.to_pixels * mat2(1.0, 1.0, 1.0, -1.0), texels.at[outline + 1]);
    if (first.x > last.x) return;
    for (vec2 pixel = first; pixel.y <= last.y;) {
        draw_pixel(picture, pixel, center.xy);
        pixel = pixel.x < last.x ? vec2(pixel.x + 1.0, pixel.y) : vec2(first.x, pixel.y + 1.0);
    }
}

Between piece_frames_at(Playhead playhead) {
    uvec2 frames = uvec2(clips.at[playhead.clip].first_piece_frame, clips.at[playhead.clip].piece_intervals);
    return frames_around(frames, crowd.piece_count, playhead.phase);
}

void draw_impostor(float fade) {
    Between frames = piece_frames_at(member_clip(member, clock()));
    if (fade < 1.0) frames = frames_across(piece_frames_at(member_fading_clip(member, clock())), frames, fade);
    for (uint index = gl_WorkGroupID.y; index < crowd.piece_count; index += gl_NumWorkGroups.y) {
        Piece piece = pieces.at[index];
        if (!member_shows_part(member, piece.part)) continue;
        Affine a = piece_frame(frames.first + index), b = piece_frame(frames.second + index);
        draw_piece(piece, Affine(mix(a.x, b.x, frames.share), mix(a.y, b.y, frames.share), mix(a.z, b.z, frames.share)));
    }
}

void draw_speck(float fade) {
    Playhead playhead = fade < 0.5 ? member_fading_clip(member, clock()) : member_clip(member, clock());
    uint speck = playhead.clip * SPECK_POSES + min(uint(playhead.phase * SPECK_POSES), SPECK_POSES - 1);
    draw_piece(pieces.at[crowd.piece_count + speck], piece_frame(speck));
}

void main() {
    uint first = commands.splats[int(SPECKS)].first, count = commands.splats[int(SPECKS)].count;
    if (gl_GlobalInvocationID.x >= count) return;
    member = members.at[entries.at[first + gl_GlobalInvocationID.x] & INDEX_MASK];
    to_world = member_transform(member);

    // Pixel centres lie at whole numbers.
    mat4 rows = transpose(frame.clip_from_world[view]);
    vec2 middle = 0.5 * vec2(canvas_size());
    rows[0] = middle.x * rows[0] + (middle.x - 0.5) * rows[3];
    rows[1] = middle.y * rows[1] + (middle.y - 0.5) * rows[3];
    for (int row = 0; row < 4; row++) view_rows[row] = row_times(rows[row], to_world);
    float size = crowd.size * member_scale(member) * focal_length() / max(view_rows[3].w, 1e-9);
    blur = clamp(log2(size / LARGE) / log2(SMALL / LARGE), 0.0, 1.0);

    float fade = member_fade(member, clock());
    if (SPECKS) draw_speck(fade);
    else draw_impostor(fade);
}
