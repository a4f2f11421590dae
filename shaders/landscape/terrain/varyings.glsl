// Whatever changes slowly over the ground is worked out for each vertex.
layout(location = 0) VARYING vec4 position_slope_x;
layout(location = 1) VARYING vec4 tint_slope_z;
// What the haze adds, and the share of the ground that it lets through.
layout(location = 2) VARYING vec4 haze;
layout(location = 3) VARYING vec3 sky_light;
