#version 460
#include "cover.glsl"

layout(location = 0) out vec4 position_slope_x;
layout(location = 1) out vec4 tint_slope_z;
layout(location = 2) out vec4 haze;
layout(location = 3) out vec3 sky_light;

void main() {
    Cover cover = vertex_cover();
    gl_Position = project(0, cover.position);
    position_slope_x = vec4(cover.position, cover.slope.x);
    tint_slope_z = vec4(cover.tint, cover.slope.y);
    haze = haze_at(cover.position);
    sky_light = sky_diffuse(normal_of_slope(cover.slope));
}
