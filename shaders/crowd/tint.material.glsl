// Gives a promoted member its tint and its crowd's coat, and a member's mesh the coat. The first
// parameter is the coat. The second holds the tint, and a bit for each tinted part, in two halves.
#include "coat.glsl"

void change_surface(inout Surface surface, Fragment fragment) {
    vec4 tint = fragment.parameters[1];
    uint parts = uint(tint.y) | uint(tint.z) << 16;
    bool is_tinted = fragment.part < 32 ? (parts >> fragment.part & 1) != 0 : parts == ~0u;
    if (is_tinted) surface.base_color *= unpack_color(tint.x, 128.0);
    put_on_coat(surface, fragment.position, fragment.parameters[0]);
}
