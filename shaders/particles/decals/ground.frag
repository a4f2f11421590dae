#version 460
// Copies out which pixels take decals, since a pass cannot read the image that it paints.
layout(set = 1, binding = 2) uniform sampler2D radiance;

layout(location = 0) flat in uint index;
layout(location = 0) out float target;

void main() {
    target = texelFetch(radiance, ivec2(gl_FragCoord.xy), 0).a;
}
