#version 460
// Finds the range of a tapped image, and reads the texel under the cursor.
#include "tap.glsl"

layout(local_size_x = 64) in;

// The texels of a column that one thread takes.
const uint RUN = 64;

void read_probe() {
    for (uint channel = 0; channel < 4; channel++) {
        uint width = widths[channel];
        if (width == 0) continue;
        uint bits = bits_at(probe, shifts[channel], width);
        findings.probed[channel] = kind == UINT ? bits
            : kind == SINT ? uint(with_sign(bits, width))
            : floatBitsToUint(value_at(probe, channel));
    }
}

void main() {
    uint x = gl_GlobalInvocationID.x, top = gl_GlobalInvocationID.y * RUN;
    if (x >= size.x) return;
    if (x == 0 && top == 0) read_probe();
    uint least = 0, most = 0, unreal = 0;
    for (uint y = top; y < min(top + RUN, size.y); y++) {
        bool is_all_real = true;
        for (uint channel = 0; channel < 4; channel++) {
            if (shown[channel] == 0) continue;
            float value = value_at(uvec2(x, y), channel);
            if (is_real(value)) {
                least = max(least, ~sortable(value));
                most = max(most, sortable(value));
            } else {
                is_all_real = false;
            }
        }
        unreal += uint(!is_all_real);
    }
    atomicMax(findings.least, least);
    atomicMax(findings.most, most);
    atomicAdd(findings.unreal, unreal);
}
