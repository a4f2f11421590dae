// Ripples and falls that move by whole texels, eight times a second.
#include "noise.glsl"

const vec3 FOAM = vec3(0.7, 0.92, 0.95);
const vec3 FALL = vec3(0.06, 0.4, 0.62);

void change_surface(inout Surface surface, Fragment fragment) {
    vec3 texel = floor(fragment.bind_position * 32.0 + 0.01);
    float tick = floor(frame.time * 8.0);
    bool falls = surface.geometric_normal.y < 0.5;
    vec2 drifting = vec2(texel.x + texel.z - tick, texel.z - texel.x - tick) / vec2(4.0, 14.0);
    vec2 falling = vec2(texel.x + texel.z, texel.y + 7.0 * tick) / vec2(2.0, 18.0);
    float crest = noise(falls ? falling : drifting) * 0.75 + 0.25 * noise(texel.xz / 5.0 + 0.2 * tick);
    if (falls) {
        surface.base_color = mix(FALL, FOAM, floor(crest * crest * 5.0) / 3.0);
    } else {
        surface.base_color = mix(surface.base_color, FOAM, 0.15 * step(0.62, crest) + 0.5 * step(0.77, crest));
    }
    surface.emissive = surface.base_color * 0.2 + step(0.86, crest);
}
