#version 460
// Enlarges the finished picture with a Catmull-Rom filter, which keeps edges sharp. The result is
// held within the range of the four nearest texels, so that no halo rings them.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 target;

layout(set = 1, binding = 0) uniform sampler2D picture;

// Of the texels at -1, 0, 1 and 2, for a point at t between 0 and 1.
vec4 catmull_rom(float t) {
    return vec4(
        t * (-0.5 + t * (1.0 - 0.5 * t)),
        1.0 + t * t * (-2.5 + 1.5 * t),
        t * (0.5 + t * (2.0 - 1.5 * t)),
        t * t * (-0.5 + 0.5 * t));
}

void main() {
    ivec2 size = textureSize(picture, 0);
    vec2 position = uv * vec2(size) - 0.5;
    ivec2 corner = ivec2(floor(position));
    vec4 across = catmull_rom(position.x - corner.x), down = catmull_rom(position.y - corner.y);

    vec4 sum = vec4(0.0), lowest = vec4(1.0), highest = vec4(0.0);
    for (int y = -1; y <= 2; y++) {
        for (int x = -1; x <= 2; x++) {
            vec4 texel = texelFetch(picture, clamp(corner + ivec2(x, y), ivec2(0), size - 1), 0);
            sum += texel * across[x + 1] * down[y + 1];
            if (x >= 0 && x <= 1 && y >= 0 && y <= 1) {
                lowest = min(lowest, texel);
                highest = max(highest, texel);
            }
        }
    }
    target = clamp(sum, lowest, highest);
}
