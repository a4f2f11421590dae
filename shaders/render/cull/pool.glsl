// The pool hands out leases from a cursor. When a frame's new leases do not fit, it starts over
// in a new generation, which ends all older leases.

struct PoolState {
    uint cursor;
    uint generation;
};

// The state from which this frame's leases are given.
PoolState with_room_for(PoolState pool, uint lacking) {
    return lacking > sizes.pool_capacity - pool.cursor ? PoolState(0, pool.generation + 1) : pool;
}

bool lease_holds(Lease lease, PoolState pool, uint needed) {
    return lease.generation == pool.generation && lease.capacity >= needed;
}
