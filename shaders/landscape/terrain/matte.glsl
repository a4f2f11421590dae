// What `matte.vert` has lit, in the ground's mean colour. A pixel only adds bumps and shadows.
// The place in the maps, their mip, and the cosine to the sun.
layout(location = 0) VARYING vec4 place_mip_cosine;
// Each light's radiance. In the four spare components ride the changes of the sun's cosine, and
// of the lamps' light, as the surface tilts along X and along Z.
layout(location = 1) VARYING vec4 sunlit;
layout(location = 2) VARYING vec4 skylit;
layout(location = 3) VARYING vec4 lamplit;
layout(location = 4) VARYING vec4 haze;
layout(location = 5) VARYING vec4 in_near_cascade;
layout(location = 6) VARYING vec4 in_far_cascade;
