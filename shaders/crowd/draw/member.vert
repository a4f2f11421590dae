#version 460
// A member of a crowd that has no coat.
#include "member_vertex.glsl"
