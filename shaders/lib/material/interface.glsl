// The switches of a mesh pipeline, and what its vertex stage hands to its fragment stage.
#ifndef BUNRAKU_MATERIAL_INTERFACE
#define BUNRAKU_MATERIAL_INTERFACE

// Where vertices come from.
const uint SOURCE_RIGID = 0;
const uint SOURCE_POOL = 1;
const uint SOURCE_VERTEX_SKINNING = 2;
layout(constant_id = 0) const uint SOURCE = SOURCE_RIGID;

layout(constant_id = 1) const uint FEATURES = 0;
const bool BASE_COLOR_MAP = (FEATURES & 1u) != 0;
const bool METALLIC_ROUGHNESS_MAP = (FEATURES & 2u) != 0;
const bool NORMAL_MAP = (FEATURES & 4u) != 0;
const bool OCCLUSION_MAP = (FEATURES & 8u) != 0;
const bool EMISSIVE_MAP = (FEATURES & 16u) != 0;
// Some map has a transform or uses the second UV set.
const bool UV_TRANSFORMS = (FEATURES & 32u) != 0;
const bool VERTEX_COLORS = (FEATURES & 64u) != 0;
const bool FLAT_SHADED = (FEATURES & 128u) != 0;
const bool ALPHA_MASK = (FEATURES & 256u) != 0;
const bool ALPHA_BLEND = (FEATURES & 512u) != 0;
const bool UNLIT = (FEATURES & 1024u) != 0;
const bool DOUBLE_SIDED = (FEATURES & 2048u) != 0;
const bool REFUSES_DECALS = (FEATURES & 4096u) != 0;

#ifdef VERTEX_STAGE
#define VARYING out
#else
#define VARYING in
#endif

// Each varying costs time for every triangle, so the UV rides in two spare components.
layout(location = 0) VARYING vec4 position_u;
layout(location = 1) VARYING vec4 normal_v;
layout(location = 2) VARYING vec4 world_tangent;
layout(location = 3) VARYING vec4 vertex_color;
layout(location = 4) VARYING vec2 second_uv;

#ifdef WRITES_MARK
layout(location = 10) flat VARYING uint mark;
#endif

#ifdef HAS_HOOKS
layout(location = 5) VARYING vec3 hook_bind_position;
layout(location = 6) flat VARYING vec3 hook_origin;
layout(location = 7) flat VARYING mat2x4 hook_parameters;
layout(location = 9) flat VARYING uint hook_part;
#endif

#endif
