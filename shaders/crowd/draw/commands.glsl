// What `scan.comp` writes for one list.
#ifndef CROWD_COMMANDS
#define CROWD_COMMANDS

const uint SPLAT_THREADS = 32;

struct SplatCommand {
    uint workgroups[3];
    // Its part of the list.
    uint first;
    uint count;
};

struct DrawCommand {
    uint index_count;
    uint instance_count;
    uint first_index;
    uint vertex_offset;
    uint first_instance;
};

#endif
