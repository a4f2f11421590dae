// Joins what a ray met in several volumes.
#ifndef FIRE_SLABS
#define FIRE_SLABS

// A stretch of a ray, taken to be evenly filled.
struct Slab {
    // What leaves it toward the camera.
    vec3 light;
    // Optical.
    float thickness;
    // View depths.
    vec2 span;
};

// The share of its own light that leaves an even slab.
vec4 escaping(vec4 thickness) {
    vec4 some = max(thickness, 1e-3);
    return (1.0 - exp(-some)) / some;
}

// Exact for slabs that lie one behind the other, and for even ones that overlap.
Slab join(Slab a, Slab b) {
    // The shares of each that lie before, within and behind the stretch that both fill.
    float start = max(a.span.x, b.span.x), end = max(start, min(a.span.y, b.span.y));
    vec2 near = vec2(a.span.x, b.span.x), deep = max(vec2(a.span.y, b.span.y) - near, 1e-6);
    vec2 before = clamp((start - near) / deep, 0.0, 1.0);
    vec2 within = clamp((end - near) / deep, 0.0, 1.0) - before, behind = 1.0 - before - within;
    vec2 own = vec2(a.thickness, b.thickness);
    vec3 stretches = vec3(dot(before, own), dot(within, own), dot(behind, own));
    vec3 seen = escaping(stretches.xyzz).xyz * exp(-vec3(0.0, stretches.x, stretches.x + stretches.y));
    vec2 kept = (before * seen.x + within * seen.y + behind * seen.z) / escaping(own.xyxy).xy;
    vec2 span = vec2(min(a.span.x, b.span.x), max(a.span.y, b.span.y));
    span = a.thickness == 0.0 ? b.span : b.thickness == 0.0 ? a.span : span;
    return Slab(a.light * kept.x + b.light * kept.y, own.x + own.y, span);
}

#endif
