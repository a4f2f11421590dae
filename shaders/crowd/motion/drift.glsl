// How far others have pushed a member from its anchor, in whole units.
#ifndef CROWD_DRIFT
#define CROWD_DRIFT

struct Drift {
    // X and Z in signed halves, at the start of this round.
    uint offset;
    // Signed bytes: what this round adds to X and Z, then what the next will.
    uint pushes;
};

const float UNITS = 256.0;
const uint ROUND_STEPS = 6;

ivec2 signed_bytes(uint word) {
    return ivec2(int(word << 24), int(word << 16)) >> 24;
}

uint pack_bytes(ivec2 value) {
    uvec2 bytes = uvec2(clamp(value, -127, 127)) & 0xff;
    return bytes.x | bytes.y << 8;
}

ivec2 drift_at_start(Drift drift) {
    return ivec2(int(drift.offset << 16), int(drift.offset)) >> 16;
}

ivec2 drift_at_end(Drift drift) {
    return drift_at_start(drift) + signed_bytes(drift.pushes);
}

#endif
