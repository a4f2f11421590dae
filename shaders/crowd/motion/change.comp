#version 460
// Copies changed members into their slots.

layout(local_size_x = 64) in;

// For each change, its slot and then its words.
layout(set = 1, binding = 0, std430) readonly buffer Changes { uint words[]; } changes;
layout(set = 1, binding = 1, std430) writeonly buffer Slots { uint words[]; } slots;

layout(push_constant) uniform Push {
    uint count;
    uint slot_words;
};

void main() {
    if (gl_GlobalInvocationID.x >= count) return;
    uint from = gl_GlobalInvocationID.x * (slot_words + 1);
    uint to = changes.words[from] * slot_words;
    for (uint word = 0; word < slot_words; word++) {
        slots.words[to + word] = changes.words[from + 1 + word];
    }
}
