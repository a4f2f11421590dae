#version 460
// Makes a frame of the bone texture for each mesh member that changes clip. It blends local poses,
// as a full character does, so limbs keep their length.
#include "bones.glsl"

layout(local_size_x = 8) in;

layout(constant_id = 0) const bool DUAL_QUATERNIONS = false;

layout(set = 1, binding = 2) readonly buffer Blends { uint count; uint at[]; } blends;
layout(set = 1, binding = 3, rgba32f) coherent uniform image2D bones;

vec4 load(uint index) {
    return imageLoad(bones, bone_texel(index));
}

Affine load_rows(uint first) {
    return Affine(load(first), load(first + 1), load(first + 2));
}

void store_rows(uint first, Affine rows) {
    imageStore(bones, bone_texel(first), rows.x);
    imageStore(bones, bone_texel(first + 1), rows.y);
    imageStore(bones, bone_texel(first + 2), rows.z);
}

vec4 vector_at(Between frames, uint offset) {
    return mix(load(frames.first + offset), load(frames.second + offset), frames.share);
}

vec4 slerp(vec4 from, vec4 to, float share) {
    float cosine = dot(from, to), angle = acos(min(abs(cosine), 1.0));
    vec2 weights = vec2(1.0 - share, share);
    // The sines of small angles are imprecise on some devices, and hardly differ from the angles.
    if (angle > 0.1) weights = sin(weights * angle);
    return normalize(weights.x * from + (cosine < 0.0 ? -weights.y : weights.y) * to);
}

vec4 rotation_at(Between frames, uint offset) {
    return slerp(load(frames.first + offset), load(frames.second + offset), frames.share);
}

Affine local_pose(Between from, Between to, float fade, uint offset) {
    vec3 t = mix(vector_at(from, offset), vector_at(to, offset), fade).xyz;
    vec4 q = slerp(rotation_at(from, offset + 1), rotation_at(to, offset + 1), fade);
    vec3 s = mix(vector_at(from, offset + 2), vector_at(to, offset + 2), fade).xyz;
    vec3 squares = 2.0 * q.xyz * q.xyz, pairs = 2.0 * q.yzx * q.zxy, turns = 2.0 * q.w * q.xyz;
    return Affine(
        vec4(s * vec3(1.0 - squares.y - squares.z, pairs.z - turns.z, pairs.y + turns.y), t.x),
        vec4(s * vec3(pairs.z + turns.z, 1.0 - squares.x - squares.z, pairs.x - turns.x), t.y),
        vec4(s * vec3(pairs.y - turns.y, pairs.x + turns.x, 1.0 - squares.x - squares.y), t.z));
}

// The real part, the dual part and the scale of a rigid motion after a uniform scale.
Affine dual_quaternion(Affine m) {
    float scale = sqrt((dot(m.x.xyz, m.x.xyz) + dot(m.y.xyz, m.y.xyz) + dot(m.z.xyz, m.z.xyz)) / 3.0);
    vec3 sums = vec3(m.y.z + m.z.y, m.x.z + m.z.x, m.x.y + m.y.x);
    vec3 turns = vec3(m.z.y - m.y.z, m.x.z - m.z.x, m.y.x - m.x.y);
    // Each of these is a multiple of the quaternion. The one chosen is far from zero.
    vec4 by_x = vec4(scale + m.x.x - m.y.y - m.z.z, sums.z, sums.y, turns.x);
    vec4 by_y = vec4(sums.z, scale - m.x.x + m.y.y - m.z.z, sums.x, turns.y);
    vec4 by_z = vec4(sums.y, sums.x, scale - m.x.x - m.y.y + m.z.z, turns.z);
    vec4 by_w = vec4(turns, scale + m.x.x + m.y.y + m.z.z);
    vec4 real = m.z.z < 0.0 ? (m.x.x < m.y.y ? by_y : by_x) : (m.x.x < -m.y.y ? by_z : by_w);
    real *= inversesqrt(max(dot(real, real), 1e-37));
    vec3 t = 0.5 * translation(m);
    return Affine(real, vec4(t * real.w + cross(t, real.xyz), -dot(t, real.xyz)), vec4(scale, 0.0, 0.0, 0.0));
}

void main() {
    uint place = gl_GlobalInvocationID.x;
    if (place >= min(blends.count, crowd.bones.blend_count)) return;
    Member member = members.at[blends.at[place]];
    Between from = bone_frames(member_fading_clip(member, clock()));
    Between to = bone_frames(member_clip(member, clock()));
    float fade = member_fade(member, clock());

    // The joints' matrices go where a baked frame has its local poses.
    uint result = blended_frame(place), joints = result + crowd.bones.locals;
    for (uint joint = 0; joint < crowd.bones.joint_count; joint++) {
        Affine m = local_pose(from, to, fade, crowd.bones.locals + 3 * joint);
        float parent = load(joint).x;
        if (parent >= 0.0) m = compose(load_rows(joints + 3 * uint(parent)), m);
        store_rows(joints + 3 * joint, m);
    }
    for (uint slot = 0; slot < crowd.bones.slot_count; slot++) {
        uint row = crowd.bones.joint_count + 4 * slot;
        Affine m = compose(load_rows(joints + 3 * uint(load(row + 3).x)), load_rows(row));
        store_rows(result + 3 * slot, m);
        if (DUAL_QUATERNIONS) store_rows(result + crowd.bones.dual_quaternions + 3 * slot, dual_quaternion(m));
    }
    for (uint offset = crowd.bones.morph_weights; offset < crowd.bones.locals; offset++) {
        imageStore(bones, bone_texel(result + offset), mix(vector_at(from, offset), vector_at(to, offset), fade));
    }
}
