// The six corners of two triangles over the unit square.
vec2 quad_corner(uint vertex) {
    uint corner = vertex % 3 + vertex / 3 % 2;
    return vec2(corner & 1u, corner >> 1);
}
