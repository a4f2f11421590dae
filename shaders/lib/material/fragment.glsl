// The fragment stage of every mesh pipeline.
#include "../affine.glsl"
#include "../color.glsl"
#include "../lighting.glsl"
#include "interface.glsl"
#include "maps.glsl"

#ifndef DEPTH_ONLY
layout(location = 0) out vec4 target;
#endif
#ifdef WRITES_MARK
layout(location = 0) out uint target;
#endif

void main() {
    vec3 position = position_u.xyz;
    vec4 base_color = read_base_color();
    // Demoting, unlike discarding, leaves the neighbours' derivatives defined.
    if (ALPHA_MASK && base_color.a < material.alpha_cutoff) demote;

#ifdef HAS_HOOKS
    Fragment fragment =
        Fragment(position, hook_origin, hook_bind_position, first_uv(), hook_parameters, hook_part);
#endif
#ifdef HAS_KEEP_FRAGMENT
    if (!keep_fragment(fragment)) demote;
#endif
#ifdef WRITES_MARK
    target = mark;
#endif

#ifndef DEPTH_ONLY
    Surface surface = read_surface(base_color);
#ifdef HAS_CHANGE_SURFACE
    change_surface(surface, fragment);
#endif
    vec3 color = UNLIT ? surface.base_color : shade(surface, position, gl_FragCoord.xy);
#ifdef HAS_CHANGE_COLOR
    change_color(color, surface, fragment);
#endif
    color = min(add_haze(color, position), MAX_RADIANCE);
    target = ALPHA_BLEND ? vec4(color, 1.0) * surface.alpha : vec4(color, float(!REFUSES_DECALS));
#endif
}
