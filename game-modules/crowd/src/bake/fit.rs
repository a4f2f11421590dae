//! Least-squares fits of an affine map to pairs of points.

use bunraku::math::{Affine3A, DMat3, DVec3, Mat3, Vec3};
use std::ops::Add;

/// The pull toward a guess, as a share of the points' spread. It settles the map of a flat piece.
const STIFFNESS: f64 = 0.002;
/// Only keeps the sums of a flat piece invertible.
const LEAST_STIFFNESS: f64 = 1e-7;

/// The weighted sums over pairs of a point `x` and the place `y` that it goes to.
#[derive(Clone, Copy)]
pub(super) struct Moments {
    weight: f64,
    x: DVec3,
    y: DVec3,
    xx: DMat3,
    yx: DMat3,
    yy: f64,
}

impl Moments {
    /// Takes weight, point and place. Some weight must be positive.
    pub(super) fn of(pairs: impl IntoIterator<Item = (f32, Vec3, Vec3)>) -> Self {
        let (zero, zeros) = (DVec3::ZERO, DMat3::ZERO);
        let mut sums = Self { weight: 0.0, x: zero, y: zero, xx: zeros, yx: zeros, yy: 0.0 };
        for (weight, x, y) in pairs {
            let (weight, x, y) = (f64::from(weight), x.as_dvec3(), y.as_dvec3());
            sums.weight += weight;
            sums.x += x * weight;
            sums.y += y * weight;
            sums.xx += outer(x * weight, x);
            sums.yx += outer(y * weight, x);
            sums.yy += y.length_squared() * weight;
        }
        sums
    }

    /// The weighted sum of the squared misses of the best map.
    pub(super) fn residual(&self) -> f64 {
        let (spread, follows) = (self.spread(), self.follows());
        let inverse = (spread + DMat3::IDENTITY * (LEAST_STIFFNESS * trace(spread))).inverse();
        let explained = trace(follows * inverse * follows.transpose());
        (self.yy - self.y.length_squared() / self.weight - explained).max(0.0)
    }

    /// The best map. Along directions in which the points do not spread, it is as `guess`.
    pub(super) fn map(&self, guess: Mat3) -> Affine3A {
        let (spread, pull) = (self.spread(), STIFFNESS * trace(self.spread()));
        let linear = (self.follows() + guess.as_dmat3() * pull)
            * (spread + DMat3::IDENTITY * pull).inverse();
        let translation = (self.y - linear * self.x) / self.weight;
        Affine3A::from_mat3_translation(linear.as_mat3(), translation.as_vec3())
    }

    /// The covariance of the points, times their weight.
    pub(super) fn spread(&self) -> DMat3 {
        self.xx - outer(self.x / self.weight, self.x)
    }

    fn follows(&self) -> DMat3 {
        self.yx - outer(self.y / self.weight, self.x)
    }
}

impl Add for Moments {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            weight: self.weight + other.weight,
            x: self.x + other.x,
            y: self.y + other.y,
            xx: self.xx + other.xx,
            yx: self.yx + other.yx,
            yy: self.yy + other.yy,
        }
    }
}

fn outer(column: DVec3, row: DVec3) -> DMat3 {
    DMat3::from_cols(column * row.x, column * row.y, column * row.z)
}

pub(super) fn trace(matrix: DMat3) -> f64 {
    matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z
}

#[cfg(test)]
mod tests {
    use super::*;
    use bunraku::{Random, math::Quat};

    #[test]
    fn a_random_map_is_recovered_even_from_a_flat_piece() {
        let random = &mut Random::new(5);
        for flatness in [Vec3::ONE, Vec3::new(1.0, 0.0, 1.0)].repeat(20) {
            let mut point = || Vec3::from_array([(); 3].map(|()| random.between(-1.0..1.0)));
            let turn = Quat::from_scaled_axis(point() * 3.0);
            let map = Affine3A::from_scale_rotation_translation(point() + 2.0, turn, point() * 9.0);
            let points: Vec<_> = (0..30).map(|_| point() * flatness + 50.0).collect();
            let moments = Moments::of(points.iter().map(|x| (0.1, *x, map.transform_point3(*x))));
            assert!(moments.residual() < 1e-4, "{}", moments.residual());
            assert!(moments.map(map.matrix3.into()).abs_diff_eq(map, 0.2));
            let guessed = moments.map(Mat3::from_quat(turn));
            let miss = |x: &Vec3| guessed.transform_point3(*x).distance(map.transform_point3(*x));
            assert!(points.iter().all(|x| miss(x) < 0.05));
        }
    }
}
