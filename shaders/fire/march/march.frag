#version 460
// Marches one ray through the volumes of its tile. The pixels that will read it may lie at
// different depths, so it gives two results: up to the nearest of them, and up to the farthest.
#include <bunraku/sky.glsl>
#include "../gas.glsl"
#include "slabs.glsl"

layout(set = 1, binding = 7) readonly buffer Cover { uint at[]; } cover;
layout(set = 1, binding = 8) uniform sampler3D field;
layout(set = 1, binding = 9) uniform sampler2D depths;

layout(location = 0) flat in uvec2 tile_volumes;

// Premultiplied.
layout(location = 0) out vec4 to_nearest;
layout(location = 1) out vec4 to_farthest;
// The view depths of those two, and the haze's shift in metres at one metre.
layout(location = 2) out vec4 depths_shift;

// A ray ends when less than this share of the light behind gets through.
const float OPAQUE = 0.01;
// Within the range of half floats.
const float FARTHEST = 3e4;
const float SMOKE_ALBEDO = 0.07;

struct Ray {
    vec3 origin;
    // For each metre of view depth.
    vec3 direction;
    // The nearest and the farthest view depth at which it may end.
    vec2 ends;
};

// What a ray has met in one volume so far, up to each of its ends.
struct Path {
    mat2x3 light;
    vec2 thickness;
    vec2 span;
    vec2 shift;
};

vec2 depth_range(vec2 pixel) {
    // Linear filtering spreads a ray over twice its own width.
    vec2 first = pixel - float(burn.ray_pixels) + 1.0, range = vec2(0.0, 1.0);
    for (uint block = 0; block < burn.ray_pixels * burn.ray_pixels; block++) {
        vec2 place = first + 2.0 * vec2(block % burn.ray_pixels, block / burn.ray_pixels);
        vec4 four = textureGather(depths, floor(place) * frame.inverse_size);
        // The last of them is the pixel itself, when each has its own ray.
        four = burn.ray_pixels == 1 ? four.yyyy : four;
        range.x = max(range.x, max(max(four.x, four.y), max(four.z, four.w)));
        range.y = min(range.y, min(min(four.x, four.y), min(four.z, four.w)));
    }
    return min(vec2(metres_deep(range.x), metres_deep(range.y)), FARTHEST);
}

Ray ray_through(vec2 pixel) {
    vec3 start = unproject(pixel * frame.inverse_size, 1.0), direction = -direction_to_camera(start);
    direction /= view_depth(direction);
    return Ray(start - direction * view_depth(start), direction, depth_range(pixel));
}

// The view depths between which a ray is inside a volume's box.
vec2 crossing(Volume volume, Ray ray) {
    vec3 inverse = 1.0 / mix(ray.direction, vec3(1e-9), lessThan(abs(ray.direction), vec3(1e-9)));
    vec3 a = (volume.corner - ray.origin) * inverse, b = a + vec3(volume.size) * volume.cell * inverse;
    vec3 near = min(a, b), far = max(a, b);
    return vec2(max(max(near.x, near.y), max(near.z, 0.0)), min(min(far.x, far.y), min(far.z, ray.ends.y)));
}

Gas sample_gas(Volume volume, vec3 position) {
    vec3 place = noise_place(volume, position);
    vec4 swirl = swirl_at(volume, place);
    vec3 cell = (position - volume.corner) / volume.cell + swirl.xyz * vec3(1.5, 0.7, 1.5) * volume.warp;
    cell = clamp(cell, vec3(0.5), vec3(volume.size) - 0.5) + vec3(0.0, 0.0, volume.first_layer);
    return gas_at(volume, place, swirl, textureLod(field, cell / vec3(textureSize(field, 0)), 0.0).xy);
}

// Adds the step that starts at the view depth `start`. Flames are summed in XYZ. Smoke sums how
// much it hides, and how much of the fire's light it catches.
void add_step(inout Path path, Volume volume, Ray ray, float start, Gas before, Gas after) {
    vec2 inside = clamp((ray.ends - start) / volume.step, 0.0, 1.0);
    float metres = volume.step * length(ray.direction);
    vec2 parts, excess;
    soot_between(before.excess, after.excess, parts, excess);
    vec2 sheet = flame_at(before, after, excess.x), inner = flame_at(before, after, excess.y);
    parts *= vec2(sheet.y, inner.y);
    float soot = parts.x + parts.y;
    vec3 source = mix(black_body_xyz(volume.kelvin * sheet.x), black_body_xyz(volume.kelvin * inner.x),
        parts.y / max(soot, 1e-9));
    if (volume.is_plume != 0) {
        vec3 to_fire = ray.origin + ray.direction * (start + 0.5 * volume.step) - volume.middle;
        soot = 0.5 * (smoke_in(before) + smoke_in(after));
        source = vec3(1.0, 1.0 / (dot(to_fire, to_fire) + 0.1 * volume.rise * volume.rise), 0.0);
    }
    vec2 thickness = path.thickness + soot * volume.extinction * metres * inside;
    vec2 seen = exp(-path.thickness) - exp(-thickness);
    path.light += outerProduct(source, seen);
    path.thickness = thickness;
    path.shift += after.swirl.xy * (max(after.cell.x - LEAST_HEAT, 0.0) * metres * inside.y);
    if (soot > 0.0) path.span = vec2(min(path.span.x, start), start + volume.step);
}

Path march(Volume volume, Ray ray, uint slices) {
    Path path = Path(mat2x3(0.0), vec2(0.0), vec2(FARTHEST), vec2(0.0));
    // All rays sample the same planes, whatever their tiles skip.
    vec2 bounds = (crossing(volume, ray) - volume.near) / volume.step;
    float plane = floor(bounds.x), steps_per_slice = volume.slice / volume.step;
    float thickest = burn.skips != 0 ? -log(OPAQUE) : 1e9;
    float end = plane - 1.0;
    Gas before;
    bool is_starting;
    while (bounds.x < bounds.y) {
        is_starting = plane > end;
        if (is_starting) {
            // The next run of marked slices.
            uint after_run = slices + (slices & -slices);
            float first = float(findLSB(slices)), last = after_run == 0 ? SLICES : float(findLSB(after_run));
            plane = max(max(end, floor(bounds.x)), floor(first * steps_per_slice));
            end = ceil(min(last * steps_per_slice, bounds.y));
            if (slices == 0 || plane >= bounds.y) break;
            slices &= after_run;
        }
        float depth = volume.near + plane * volume.step;
        Gas after = sample_gas(volume, ray.origin + ray.direction * depth);
        if (!is_starting) add_step(path, volume, ray, depth - volume.step, before, after);
        if (path.thickness.y > thickest) break;
        before = after;
        plane += 1.0;
    }
    return path;
}

Slab slab_of(Volume volume, Path path, uint end, float end_depth) {
    vec3 sums = path.light[end];
    vec3 ambient = frame.sky_harmonics[0].rgb + frame.sun_color / (4.0 * PI);
    vec3 smoke = SMOKE_ALBEDO * (sums.x * ambient + sums.y * volume.firelight / (4.0 * PI));
    vec3 light = volume.is_plume != 0 ? smoke : rgb_from_xyz(sums);
    return Slab(light, path.thickness[end], min(path.span, end_depth));
}

void main() {
    Ray ray = ray_through(gl_FragCoord.xy * float(burn.ray_pixels));
    Slab nearest = Slab(vec3(0.0), 0.0, vec2(0.0)), farthest = nearest;
    vec2 shift = vec2(0.0);
    // Volumes are numbered from near to far.
    float gas_depth = volumes.at[findLSB(tile_volumes.y)].near;
    for (uint bits = tile_volumes.y; bits != 0; bits &= bits - 1) {
        uint index = findLSB(bits);
        Volume volume = volumes.at[index];
        Path path = march(volume, ray, cover.at[slices_index(index, tile_volumes.x)]);
        nearest = join(nearest, slab_of(volume, path, 0, ray.ends.x));
        farthest = join(farthest, slab_of(volume, path, 1, ray.ends.y));
        shift += path.shift * volume.haze / mix(1.0, max(view_depth(volume.middle), volume.rise), frame.perspective);
    }
    vec3 position = ray.origin + ray.direction * farthest.span.x;
    vec3 fog = add_haze(vec3(0.0), position), clarity = add_haze(vec3(1.0), position) - fog;
    vec2 opacity = 1.0 - exp(-vec2(nearest.thickness, farthest.thickness));
    to_nearest = vec4(expose(nearest.light) * clarity + fog * opacity.x, opacity.x);
    to_farthest = vec4(expose(farthest.light) * clarity + fog * opacity.y, opacity.y);
    // Between these depths the one result turns into the other.
    vec2 turning = clamp(farthest.thickness > 0.0 ? farthest.span : vec2(gas_depth), ray.ends.x, ray.ends.y);
    depths_shift = vec4(turning, shift);
}
