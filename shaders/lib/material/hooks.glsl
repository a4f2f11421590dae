// What a `.material.glsl` file sees. It may define any of:
//
//   void move_vertex(inout Vertex vertex)
//   bool keep_fragment(Fragment fragment)
//   void change_surface(inout Surface surface, Fragment fragment)
//   void change_color(inout vec3 color, Surface surface, Fragment fragment)
//
// The first two also run in the depth and shadow passes. The file is compiled for both stages:
// put code that needs derivatives inside `#ifdef FRAGMENT_STAGE`.
#extension GL_EXT_demote_to_helper_invocation : require

#include "../frame.glsl"
#include "../surface.glsl"

struct Vertex {
    // Posed, in world axes, relative to the camera. A hook may change these two.
    vec3 position;
    vec3 normal;
    // The entity's origin, in the same space.
    vec3 origin;
    // The position in the unposed mesh, which stays with the skin as it moves.
    vec3 bind_position;
    vec2 uv;
    // The entity's own numbers: two vectors.
    mat2x4 parameters;
    // The index among the model's parts, up to 32,767.
    uint part;
};

struct Fragment {
    vec3 position;
    vec3 origin;
    vec3 bind_position;
    vec2 uv;
    mat2x4 parameters;
    uint part;
};
