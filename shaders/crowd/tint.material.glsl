// Gives a promoted member its tint. The first parameter is the tint, and the second holds a bit
// for each tinted part, in two halves.

void change_surface(inout Surface surface, Fragment fragment) {
    uint parts = uint(fragment.parameters[1].x + 0.5) | uint(fragment.parameters[1].y + 0.5) << 16;
    bool is_tinted = fragment.part < 32 ? (parts >> fragment.part & 1) != 0 : parts == ~0u;
    if (is_tinted) surface.base_color *= fragment.parameters[0].rgb;
}
