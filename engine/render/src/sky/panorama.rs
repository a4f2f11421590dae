//! Radiance in every direction, as an equirectangular image whose middle looks along -Z.

use bunraku_assets::HdrImage;
use glam::{DVec3, Quat, Vec2, Vec3};
use rayon::prelude::*;
use std::f32::consts::{PI, TAU};

/// Larger images are halved down to this width, which a cube map with sides of 512 resolves.
const MAX_WIDTH: usize = 2048;
/// Radiance above this many times the mean counts as the sun's.
const SUN_CONTRAST: f32 = 25.0;
/// How nearly the bright light must come from one direction, as the length of its mean direction.
const SUN_FOCUS: f64 = 0.9;

/// Light from one direction.
#[derive(Clone, Copy)]
pub(super) struct Sun {
    pub(super) direction: Vec3,
    pub(super) irradiance: Vec3,
}

#[derive(Clone)]
pub(super) struct Panorama {
    pub(super) width: usize,
    height: usize,
    pixels: Vec<Vec3>,
}

impl Panorama {
    pub(super) fn from_fn(width: usize, radiance: impl Fn(Vec3) -> Vec3 + Sync) -> Self {
        let mut panorama = Self { width, height: (width / 2).max(1), pixels: Vec::new() };
        let pixels = (0..width * panorama.height).into_par_iter();
        panorama.pixels = pixels.map(|index| radiance(panorama.direction(index))).collect();
        panorama
    }

    /// The image turned about +Y by `rotation`, at a width that is a power of two.
    pub(super) fn from_image(image: &HdrImage, rotation: f32) -> Self {
        let (width, height) = (image.width() as usize, image.height() as usize);
        let mut source = Self { width, height, pixels: image.pixels().to_vec() };
        while source.width > MAX_WIDTH {
            source = source.halved();
        }
        let back = Quat::from_rotation_y(-rotation);
        Self::from_fn(source.width.next_power_of_two().max(64), |toward| {
            source.sample(back * toward)
        })
    }

    pub(super) fn halved(&self) -> Self {
        let (width, height) = (self.width.div_ceil(2), self.height.div_ceil(2));
        let mean = |index: usize| {
            let (x, y) = (2 * (index % width) as isize, 2 * (index / width) as isize);
            (self.at(x, y) + self.at(x + 1, y) + self.at(x, y + 1) + self.at(x + 1, y + 1)) / 4.0
        };
        Self { width, height, pixels: (0..width * height).map(mean).collect() }
    }

    /// Bilinear. `toward` has unit length.
    pub(super) fn sample(&self, toward: Vec3) -> Vec3 {
        let u = toward.x.atan2(-toward.z) / TAU + 0.5;
        let v = toward.y.clamp(-1.0, 1.0).acos() / PI;
        let point = Vec2::new(u * self.width as f32, v * self.height as f32) - 0.5;
        let (x, y, t) = (point.x.floor() as isize, point.y.floor() as isize, point - point.floor());
        let row = |y| self.at(x, y).lerp(self.at(x + 1, y), t.x);
        row(y).lerp(row(y + 1), t.y)
    }

    /// The nine coefficients of `blurred_sky` in `sky.glsl`.
    pub(super) fn harmonics(&self) -> [Vec3; 9] {
        // The squared normalisation of each basis function, times 4π.
        const NORMS: [f64; 9] = [1.0, 3.0, 3.0, 3.0, 15.0, 15.0, 15.0, 1.25, 3.75];
        let mut sums = [DVec3::ZERO; 9];
        for (direction, light) in self.lights() {
            for (sum, basis) in sums.iter_mut().zip(basis(direction)) {
                *sum += light * basis;
            }
        }
        std::array::from_fn(|i| (sums[i] * NORMS[i] / (4.0 * std::f64::consts::PI)).as_vec3())
    }

    /// Takes the sun out of the image, so that it can cast shadows. A sky without one gives a
    /// dark sun and stays as it is.
    pub(super) fn take_sun(&mut self) -> Sun {
        let ceiling = SUN_CONTRAST * self.harmonics()[0].max_element();
        let dimmed =
            self.pixels.iter().map(|pixel| *pixel * (ceiling / pixel.max_element()).min(1.0));
        let dimmed = Self { pixels: dimmed.collect(), ..*self };
        let (mut irradiance, mut heading) = (DVec3::ZERO, DVec3::ZERO);
        for ((direction, whole), (_, kept)) in self.lights().zip(dimmed.lights()) {
            irradiance += whole - kept;
            heading += direction * (whole - kept).element_sum();
        }
        if heading.length() <= SUN_FOCUS * irradiance.element_sum() {
            return Sun { direction: Vec3::Y, irradiance: Vec3::ZERO };
        }
        *self = dimmed;
        Sun { direction: heading.normalize().as_vec3(), irradiance: irradiance.as_vec3() }
    }

    /// Each pixel's direction, and its radiance times its solid angle.
    fn lights(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        let at_equator = f64::from(TAU * PI) / self.pixels.len() as f64;
        self.pixels.iter().enumerate().map(move |(index, pixel)| {
            let direction = self.direction(index).as_dvec3();
            (direction, pixel.as_dvec3() * at_equator * direction.x.hypot(direction.z))
        })
    }

    fn direction(&self, index: usize) -> Vec3 {
        let around = (((index % self.width) as f32 + 0.5) / self.width as f32 - 0.5) * TAU;
        let down = ((index / self.width) as f32 + 0.5) / self.height as f32 * PI;
        Vec3::new(down.sin() * around.sin(), down.cos(), -down.sin() * around.cos())
    }

    fn at(&self, x: isize, y: isize) -> Vec3 {
        let row = y.clamp(0, self.height as isize - 1) as usize;
        self.pixels[row * self.width + x.rem_euclid(self.width as isize) as usize]
    }
}

fn basis(DVec3 { x, y, z }: DVec3) -> [f64; 9] {
    [1.0, x, y, z, x * y, y * z, x * z, 3.0 * z * z - 1.0, x * x - y * y]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn harmonics_recover_the_coefficients_of_a_quadratic_sky() {
        let wanted = [1.0, 0.2, -0.3, 0.1, 0.15, -0.25, 0.05, 0.12, -0.08];
        let sky = Panorama::from_fn(128, |toward| {
            let terms = basis(toward.as_dvec3()).into_iter().zip(wanted);
            Vec3::splat(terms.map(|(basis, weight)| basis * weight).sum::<f64>() as f32)
        });
        for (found, wanted) in sky.harmonics().into_iter().zip(wanted) {
            assert!((f64::from(found.x) - wanted).abs() < 2e-3, "{found} for {wanted}");
        }
    }

    #[test]
    fn a_bright_disc_becomes_a_sun_of_its_irradiance() {
        let (sun, radius) = (Vec3::new(0.5, 0.6, -0.4).normalize(), 0.05f32);
        let disc = |toward: Vec3| if toward.dot(sun) > radius.cos() { 500.0 } else { 0.2 };
        let mut sky = Panorama::from_fn(1024, |toward| Vec3::splat(disc(toward)));
        let found = sky.take_sun();
        let solid_angle = TAU * (1.0 - radius.cos());
        assert!(found.direction.distance(sun) < 2e-3);
        assert!(
            (found.irradiance.x / (500.0 * solid_angle) - 1.0).abs() < 0.05,
            "{}",
            found.irradiance
        );
        assert!(sky.sample(sun).x < 20.0);
    }

    #[test]
    fn an_overcast_sky_has_no_sun() {
        let mut sky = Panorama::from_fn(64, |toward| Vec3::splat(1.0 + toward.y));
        assert_eq!(sky.take_sun().irradiance, Vec3::ZERO);
    }
}
