// Shades all of an authored body. The parameters are the hair's colour, with 0 in w for a bald
// head, and the colour of trims.
#if defined(FRAGMENT_STAGE) && !defined(DEPTH_ONLY)
#include <bunraku/color.glsl>
#include <bunraku/material/interface.glsl>
#include <bunraku/shadows.glsl>
#include <bunraku/sky.glsl>
#include "finishes.glsl"
#include "cloth.glsl"
#include "eye.glsl"
#include "skin.glsl"
#include "strands.glsl"

Slopes slopes;

bool is_hair(uint finish) {
    return ALPHA_MASK || (ALPHA_BLEND && (finish == HAIR || finish == LOCK));
}

void change_surface(inout Surface surface, Fragment fragment) {
    slopes = slopes_at(fragment);
    uint finish = uint(second_uv.x);
    surface.roughness = fract(second_uv.x);
    if (is_hair(finish)) {
        hair_surface(surface, fragment, slopes, finish);
    } else if (ALPHA_BLEND) {
        if (finish == BROW) surface.alpha = brow_coverage(surface.alpha / SHEER, fragment, slopes);
        if (finish == LASH) surface.alpha = lash_coverage(surface.alpha / SHEER, fragment, slopes);
        if (finish != LENS) surface.metallic = 0.7;
    } else if (finish == SKIN) {
        skin_surface(surface, fragment, slopes);
    } else if (finish == EYE) {
        eye_surface(surface, fragment, slopes);
    } else if (finish != SMOOTH) {
        cloth_surface(surface, fragment, slopes, finish);
    }
}

void change_color(inout vec3 color, Surface surface, Fragment fragment) {
    uint finish = uint(second_uv.x);
    if (is_hair(finish)) {
        color = hair_color(color, surface, fragment, slopes);
    } else if (ALPHA_BLEND) {
        // Glass reflects as much however little it hides.
        if (finish == LENS) color *= 0.7 / max(surface.alpha, 0.05);
    } else {
        if (finish == SKIN) color += scattered_light(surface, fragment.position) * surface.occlusion;
        if (finish == EYE) color += catchlight(surface, fragment.position);
        // Hollows too small for the shadow maps keep out the sun too. Those of skin glow red.
        vec3 deepest = finish == SKIN ? vec3(0.3, 0.1, 0.08) : vec3(0.12);
        color *= mix(deepest, vec3(1.0), smoothstep(0.0, 0.8, surface.occlusion));
    }
}
#endif
