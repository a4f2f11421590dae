//! The parser's vectors and matrices as glam's.

use bunraku_anim::Transform;
use glam::{DAffine3, DQuat, DVec3, DVec4, Quat, Vec3, Vec4};

pub(super) fn dvec3(v: ufbx::Vec3) -> DVec3 {
    DVec3::new(v.x, v.y, v.z)
}

pub(super) fn vec3(v: ufbx::Vec3) -> Vec3 {
    dvec3(v).as_vec3()
}

pub(super) fn vec4(v: ufbx::Vec4) -> Vec4 {
    DVec4::new(v.x, v.y, v.z, v.w).as_vec4()
}

pub(super) fn quat(q: ufbx::Quat) -> Quat {
    DQuat::from_xyzw(q.x, q.y, q.z, q.w).as_quat()
}

pub(super) fn transform(t: &ufbx::Transform) -> Transform {
    Transform { translation: vec3(t.translation), rotation: quat(t.rotation), scale: vec3(t.scale) }
}

pub(super) fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[
        m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23,
    ])
}
