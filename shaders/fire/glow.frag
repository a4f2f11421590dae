#version 460
// Chars and heats whatever the depth image holds on the burning faces.
#include <bunraku/sky.glsl>
#include "burn.glsl"
#include "pieces.glsl"

layout(set = 1, binding = 9) uniform sampler2D depths;

layout(push_constant) uniform Constants {
    float kelvin;
    float intensity;
    // Lives of the flames since the start, modulo 256.
    float clock;
    // From metres to the noise.
    float grain;
};

layout(location = 0) flat in uint index;

layout(location = 0) out vec4 target;

// In samples of the distance field: nearer than the first is on a face, and past the second is not.
const vec2 ON_FACE = vec2(0.9, 1.7);
// The share of its own colour that a burning surface loses.
const float CHARRED = 0.9;

void main() {
    Piece piece = pieces.at[index];
    float depth = max(texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r, LEAST_DEPTH);
    vec3 position = unproject(gl_FragCoord.xy * frame.inverse_size, depth);
    vec3 place = vec4(position, 1.0) * piece.from_world;
    float gap = distance_to_faces(piece, place, ON_FACE.y * piece.spacing) / piece.spacing;
    float share = (1.0 - smoothstep(ON_FACE.x, ON_FACE.y, gap)) * min(intensity, 1.0);

    // Cracks that stay with the surface, under patches of heat that creep over it.
    place *= piece.spacing * grain;
    float crack = 1.0 - abs(noise_at(place * 3.0).x);
    float breath = noise_at(place + vec3(0.0, clock / 64.0, 0.0)).w;
    float hotness = 0.86 + 0.11 * crack * crack * crack + 0.07 * breath;
    vec3 light = expose(rgb_from_xyz(black_body_xyz(kelvin * hotness)));
    target = vec4(add_haze(light / CHARRED, position), 1.0) * (share * CHARRED);
}
