// The pool hands out leases from a cursor, and starts over when a frame's new leases do not fit.

bool pool_starts_over(uint cursor, uint lacking) {
    return lacking > sizes.pool_capacity - cursor;
}

uint first_free_vertex(uint cursor, uint lacking) {
    return pool_starts_over(cursor, lacking) ? 0 : cursor;
}
