//! The march, in gas that is the same everywhere.

use super::{
    assert_near, instance,
    studio::{Picture, SIDE, Staged, Studio},
};
use crate::{Fire, black_body, passes::plan::Plan};
use bunraku::{prelude::*, render::Projection};

pub(super) const CHECKS: &[fn(&mut Studio)] = &[even_gas_matches_its_closed_form];

const FIELD_OF_VIEW: f32 = 0.8;
/// Gas this cool gives no blue, so that channel shows how much of a wall gets through.
const WALL: Vec3 = Vec3::new(0.0, 0.0, 0.9);
/// As in `burn.glsl`.
const CEILING: f32 = 6.0;

/// Its own radiance, and the share of light that it stops per metre.
#[derive(Clone, Copy)]
struct Gas {
    source: Vec3,
    extinction: f32,
}

impl Gas {
    fn before_wall(self, metres: f32) -> Vec3 {
        let through = (-self.extinction * metres).exp();
        let own = self.source * (1.0 - through);
        own / (1.0 + own / CEILING) + WALL * through
    }

    fn mixed(self, other: Self) -> Self {
        let extinction = self.extinction + other.extinction;
        Self { source: self.source.lerp(other.source, other.extinction / extinction), extinction }
    }
}

fn fill_evenly(plan: &mut Plan) {
    plan.sources.iter_mut().for_each(|source| source.intensity = 40.0);
    for placed in &mut plan.placed {
        let volume = &mut placed.volume;
        (volume.noise_scale, volume.noise_offset, volume.clock) = (0.0, Vec3::ZERO, 0.0);
        (volume.sheath, volume.extinction, placed.stream.count) = (1e3, 90.0, 0);
    }
}

/// The camera is inside fires of these temperatures, and looks at walls: a depth and a width each.
fn stage(studio: &mut Studio, temperatures: &[f32], walls: &[(f32, f32)]) {
    studio.world().clear();
    let lens = Projection::Perspective { field_of_view: FIELD_OF_VIEW, near: 0.05 };
    studio.world().spawn((Transform::IDENTITY, Camera::new(lens), Staged(fill_evenly)));
    let fire = Fire::new(&instance(MeshData::cuboid(Vec3::splat(5.0)))).unwrap().with_light(0.0);
    for kelvin in temperatures {
        studio.world().spawn((Transform::IDENTITY, fire.clone().with_temperature(*kelvin)));
    }
    for &(depth, width) in walls {
        let mesh = MeshData::cuboid(Vec3::new(width, 9.0, 1e-4)).build().unwrap();
        let wall = Model::from_mesh("wall", mesh, Material::colored(WALL).with_unlit(true));
        let place = Transform::from_xyz(if width < 1.0 { width / 2.0 } else { 0.0 }, 0.0, -depth);
        studio.world().spawn((place, ModelInstance::new(wall)));
    }
}

/// From the middle pixel, at one distance.
fn measure(studio: &mut Studio, kelvin: f32) -> Gas {
    stage(studio, &[kelvin], &[(1.0, 9.0)]);
    let seen = studio.after(0.0).0[(SIDE * SIDE / 2 + SIDE / 2) as usize];
    let (through, own) = (seen.z / WALL.z, seen.with_z(0.0));
    assert!((0.2..0.8).contains(&through) && (0.05..0.9).contains(&own.x), "{seen}");
    Gas { source: own / (1.0 - own / CEILING) / (1.0 - through), extinction: -through.ln() }
}

#[track_caller]
fn assert_shows(picture: &Picture, gas: Gas, depth_at: impl Fn(Vec2) -> f32) {
    for (place, seen) in picture.places() {
        let slant = (place * (FIELD_OF_VIEW / 2.0).tan()).extend(1.0).length();
        let expected = gas.before_wall(depth_at(place) * slant);
        assert!(
            (seen - expected).abs().cmplt(0.04 * expected + 0.003).all(),
            "{seen} is not {expected} at {place}"
        );
    }
}

fn even_gas_matches_its_closed_form(studio: &mut Studio) {
    studio.set("fire.cells=8000");
    let [cool, warm] = [1400.0, 1500.0].map(|kelvin| measure(studio, kelvin));
    // By `gas.glsl`, newborn gas deep in a flame has a fifth of 4% of the soot.
    assert_near(warm.extinction, 90.0 * 0.04 / 5.0, 0.03);
    // The gas is a black body, in hue as in brightness.
    let body =
        (1200..2000).map(|it| black_body(it as f32)).find(|it| it.x >= warm.source.x).unwrap();
    assert_near(warm.source.y, body.y, 0.08);

    // A bar that is one pixel wide stands before the wall, and keeps its edges.
    let pixel = 2.0 / SIDE as f32;
    stage(studio, &[1500.0], &[(1.8, 9.0), (0.4, 0.4 * pixel * (FIELD_OF_VIEW / 2.0).tan())]);
    for settings in [
        "step=0.3 fire.ray_pixels=1",
        "step=1 fire.ray_pixels=2",
        "step=2.7 fire.ray_pixels=3",
        "ray_pixels=4",
    ] {
        studio.set(&format!("fire.{settings}"));
        let depth_at = |place: Vec2| if (0.0..pixel).contains(&place.x) { 0.4 } else { 1.8 };
        assert_shows(&studio.after(0.0), warm, depth_at);
    }

    stage(studio, &[1400.0, 1500.0], &[(1.3, 9.0)]);
    assert_shows(&studio.after(0.0), cool.mixed(warm), |_| 1.3);
}
