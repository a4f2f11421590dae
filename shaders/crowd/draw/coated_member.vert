#version 460
// A member whose fragment stage is that of `tint.material.glsl`.
#define HAS_HOOKS
#include "member_vertex.glsl"
