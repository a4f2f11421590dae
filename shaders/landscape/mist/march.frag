#version 460
// Integrates the mist along a ray, at a fraction of the picture's size. It thins exponentially with
// the height above the terrain, so each step has a closed form and a few steps leave no bands.
#include <bunraku/color.glsl>
#include <bunraku/sky.glsl>
#include "../lamps.glsl"
#include "../rings.glsl"
#include "nearness.glsl"

layout(location = 0) out vec4 veil;
layout(location = 1) out float veil_nearness;

layout(set = 1, binding = 2) uniform sampler2D depths;
layout(set = 1, binding = 3) uniform sampler2D noise;

layout(push_constant) uniform Constants {
    vec4 lens;
    // The camera's place in the floor's layer, the layer's scale, and its index.
    vec4 floor_map;
    // The camera's place in the noise, and the two weights with which that slowly changes.
    vec4 wisp_map;
    vec3 albedo;
    float density;
    float inverse_height;
    float wisps;
    float glow;
    int steps;
    int shrink;
    float valley_density;
    float inverse_valley_height;
};

// Metres. The floor's layer reaches at least this far.
const float RANGE = 78.0;
const float WISP_SPAN = 48.0;
// The valleys' mist is only seen from afar.
const float VALLEY_START = 25.0;
const float SKY_DISTANCE = 2500.0;
// The share of the mist's density that the air around a light has at any height.
const float THIN_AIR = 0.05;

// The mean of exp(-h) as h goes evenly from `a` to `b`.
float mean_falloff(float a, float b) {
    float low = min(a, b), span = max(abs(b - a), 1e-2);
    return exp(-low) * (1.0 - exp(-span)) / span;
}

// How high a point is in the mist, in thicknesses, and how dense the wisp there is.
vec2 probe(vec3 position, float contrast) {
    float ground = height_at(vec3(position.xz * floor_map.z + floor_map.xy, floor_map.w));
    float height = max(position.y - above_camera(ground), 0.0) * inverse_height;
    vec4 noises = textureLod(noise, position.xz / WISP_SPAN + wisp_map.xy, 0.0) - 0.5;
    float value = mix(dot(noises.xy, wisp_map.zw), dot(noises.zw, wisp_map.zw), min(0.4 * height, 1.0));
    float wisp = max(1.0 + 4.5 * contrast * value, 0.0);
    // A dense wisp stands higher too.
    return vec2(height / (0.5 + 0.5 * wisp), wisp);
}

float ground_depth(vec3 origin, vec3 direction, float reach) {
    float end = min(reach, RANGE / max(length(direction.xz), 1e-3));
    float sum = 0.0, start = 0.0;
    vec2 before = probe(origin, 0.0);
    for (int index = 1; index <= steps; index++) {
        float share = float(index) / float(steps), stop = end * share * (0.3 + 0.7 * share);
        // Long steps would make single wisps flicker.
        vec2 here = probe(origin + direction * stop, wisps / (1.0 + 0.06 * (stop - start)));
        float fading = 1.0 - smoothstep(0.2, 1.0, 0.5 * (start + stop) * length(direction.xz) / RANGE);
        sum += (stop - start) * fading * 0.5 * (before.y + here.y) * mean_falloff(before.x, here.x);
        before = here;
        start = stop;
    }
    return density * sum;
}

float valley_depth(vec3 origin, vec3 direction, float reach) {
    vec2 ends = vec2(VALLEY_START, max(reach, VALLEY_START));
    vec2 heights = max(frame.camera_high.y + origin.y + direction.y * ends, 0.0) * inverse_valley_height;
    return valley_density * (ends.y - ends.x) * mean_falloff(heights.x, heights.y);
}

// The inverse square along the ray is an arc tangent. The density is that at the nearest point.
vec3 lamp_glow(int lamp, vec3 origin, vec3 direction, float reach, float depth_per_metre) {
    vec3 offset = lamps[lamp].position - origin;
    float along = dot(offset, direction), nearest = clamp(along, 0.0, reach);
    // A flame is no point, and one would show as a spark in the mist.
    float miss = sqrt(max(dot(offset, offset) - along * along, 0.0) + lamps[lamp].radius2 + 0.1);
    float gathered = atan(miss * reach, miss * miss - along * (reach - along)) / miss;
    vec3 gap = direction * nearest - offset;
    vec2 mist = probe(origin + direction * nearest, wisps);
    // The ray gathers light over about `miss` each way, and so from denser mist below too.
    float local = mist.y * (exp(-0.6 * mist.x) + THIN_AIR);
    return lamps[lamp].color * (gathered * local * lamp_window(lamp, dot(gap, gap)) * exp(-depth_per_metre * nearest));
}

// Mist scatters mostly forward, so it is brightest toward the moon.
vec3 moonlit_color(vec3 direction) {
    float away = 1.0 - dot(direction, frame.sun_direction);
    vec3 horizon = textureLod(sky_map, vec3(direction.x, 0.02, direction.z), 0.0).rgb * frame.sky_intensity;
    return albedo * (horizon + frame.sun_color * (0.03 + 0.05 / (1.0 + 6.0 * away)));
}

void main() {
    ivec2 pixel = min(ivec2(gl_FragCoord.xy) * shrink + shrink / 2, ivec2(frame.size) - 1);
    vec2 uv = (vec2(pixel) + 0.5) * frame.inverse_size;
    float depth = texelFetch(depths, pixel, 0).r;
    vec3 origin = unproject(uv, 1.0), direction = -direction_to_camera(origin);
    float reach = depth > 0.0 ? distance(unproject(uv, depth), origin) : SKY_DISTANCE;

    float near = ground_depth(origin, direction, reach);
    float opacity = 1.0 - exp(-near - valley_depth(origin, direction, reach));
    vec3 glowing = vec3(0.0);
    for (int lamp = 0; lamp < LAMP_COUNT && brightest(lamps[lamp].color) > 0.0; lamp++) {
        glowing += lamp_glow(lamp, origin, direction, reach, near / clamp(reach, 1e-3, RANGE));
    }
    vec3 light = moonlit_color(direction) * opacity + albedo * glowing * (glow * density / (4.0 * PI));
    veil = vec4(min(light, MAX_RADIANCE), opacity);
    veil_nearness = nearness(depth, lens);
}
