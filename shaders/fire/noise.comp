#version 460
// Fills the noise, once.
#include "hash.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 1, binding = 0, rgba8) writeonly uniform image3D target;

// Four gradient noises that repeat `period` cells apart.
vec4 gradient_noise(vec3 unit_place, uint period) {
    vec3 place = unit_place * float(period), within = fract(place);
    vec3 fade = within * within * (3.0 - 2.0 * within);
    vec4 sum = vec4(0.0);
    for (uint index = 0; index < 8; index++) {
        uvec3 corner = uvec3(index, index >> 1, index >> 2) & 1u;
        vec4 slopes = hash((uvec3(place) + corner) % period + period) * 2.0 - 1.0;
        vec3 offset = within - vec3(corner), weight = mix(1.0 - fade, fade, vec3(corner));
        vec4 level = slopes * offset.x + slopes.yzwx * vec4(1, -1, 1, -1) * offset.y
            + slopes.wxyz * vec4(-1, 1, 1, -1) * offset.z;
        sum += (level + 0.35 * slopes.zwxy) * (weight.x * weight.y * weight.z);
    }
    return sum;
}

void main() {
    vec3 place = (vec3(gl_GlobalInvocationID) + 0.5) / vec3(imageSize(target));
    vec4 value = 1.6 * gradient_noise(place, 6) + vec4(0.3, 0.3, 0.3, 0.6) * gradient_noise(place + 0.37, 13);
    imageStore(target, ivec3(gl_GlobalInvocationID), 0.5 + 0.5 * value * inversesqrt(1.0 + value * value * 0.6));
}
