//! The height field and its settings, with no device.

use crate::rig::{landscape, set};
use bunraku::{
    Random,
    anim::ground::{Flat, Ground},
    math::vec3,
    prelude::*,
};
use bunraku_landscape::{Terrain, TerrainSettings};
use std::sync::Arc;

fn places(reach: f32) -> impl Iterator<Item = (f32, f32)> {
    let mut random = Random::new(5);
    (0..500).map(move |_| (random.between(-reach..reach), random.between(-reach..reach)))
}

fn heights(settings: &str) -> Vec<f32> {
    let terrain = Terrain::of(&landscape(settings).context).unwrap();
    places(2000.0).map(|(x, z)| terrain.height(x, z)).collect()
}

#[test]
fn normals_agree_with_differences_of_heights() {
    const STEP: f32 = 1.0 / 64.0;
    for settings in ["", "terrain.ridge=1 terrain.seed=9", "terrain.amplitude=1 terrain.octaves=7"]
    {
        let terrain = Terrain::of(&landscape(settings).context).unwrap();
        for (x, z) in places(2000.0) {
            let fall = |dx, dz| terrain.height(x - dx, z - dz) - terrain.height(x + dx, z + dz);
            let wanted = vec3(fall(STEP, 0.0), 2.0 * STEP, fall(0.0, STEP)).normalize();
            assert!(terrain.normal(x, z).distance(wanted) < 0.01, "{settings} at {x}, {z}");
        }
    }
}

#[test]
fn amplitude_scales_every_height_down_to_a_plane() {
    let (low, high) = (heights("terrain.amplitude=2"), heights("terrain.amplitude=8"));
    assert!(low.iter().any(|height| *height > 20.0), "there are mountains");
    assert!(low.iter().zip(high).all(|(low, high)| 4.0 * low == high));
    assert!(heights("terrain.amplitude=0").iter().all(|height| *height == 0.0));
}

#[test]
fn each_setting_of_the_shape_changes_the_land_and_the_same_settings_repeat_it() {
    let usual = heights("");
    assert_eq!(usual, heights("terrain.spacing=2 terrain.material=stone"));
    for setting in ["seed=1", "octaves=3", "ridge=0.5", "gain=0.3", "wavelength=70", "mountains=0"]
    {
        let changed = heights(&format!("terrain.{setting}"));
        let moved = usual.iter().zip(changed).filter(|(a, b)| (*a - b).abs() > 1e-3).count();
        assert!(moved > 200, "{setting} moved {moved} places");
    }
}

#[test]
fn every_seed_starts_at_height_zero_in_a_plain() {
    for seed in 0..12 {
        let terrain = Terrain::of(&landscape(&format!("terrain.seed={seed}")).context).unwrap();
        assert_eq!(terrain.height(0.0, 0.0), 0.0);
        assert!(places(60.0).all(|(x, z)| terrain.height(x, z).abs() < 10.0), "seed {seed}");
    }
}

#[test]
fn values_out_of_range_give_finite_ground_and_no_place_gives_none() {
    let mut app = landscape("");
    let settings = app.context.settings.get_mut::<TerrainSettings>();
    (settings.wavelength, settings.octaves, settings.gain) = (0.0, 99, f32::NAN);
    (settings.amplitude, settings.ridge) = (f32::INFINITY, -3.0);
    let terrain = Terrain::of(&app.context).unwrap();
    for (x, z) in places(1e4).chain([(f32::MAX, f32::MIN)]) {
        assert!(terrain.height(x, z).is_finite() && terrain.normal(x, z).is_normalized());
    }
    assert_eq!(terrain.below(Vec3::NAN), None);
    assert!(Terrain::of(&App::new().context).is_err());
}

#[test]
fn the_ground_follows_the_settings_while_paused_and_under_another_ground() {
    let mut app = landscape("");
    let (terrain, point) = (Terrain::of(&app.context).unwrap(), vec3(31.0, 50.0, -12.0));
    let height = |app: &App| app.context.ground.below(point).unwrap().height;
    let (before, ground) = (height(&app), Arc::clone(&app.context.ground));
    assert!(before.abs() > 0.1);
    app.advance(0.1).unwrap();
    assert!(Arc::ptr_eq(&ground, &app.context.ground), "crowds would sample it anew");

    app.context.clocks.set_paused(true);
    set(&mut app, "terrain.amplitude=6");
    app.advance(0.02).unwrap();
    assert_eq!([height(&app), terrain.height(point.x, point.z)], [2.0 * before; 2]);

    for (floor, wanted) in [(20.0, 20.0), (-20.0, before)] {
        app.context.ground = terrain.clone().under(Arc::new(Flat(floor)));
        set(&mut app, "terrain.amplitude=3");
        app.advance(0.02).unwrap();
        assert_eq!(height(&app), wanted);
    }
}

#[test]
fn the_terrain_outlasts_a_cleared_world() {
    let mut app = landscape("");
    app.advance(0.1).unwrap();
    app.context.world.clear();
    set(&mut app, "terrain.amplitude=0");
    app.advance(0.1).unwrap();
    assert_eq!(app.context.ground.below(Vec3::splat(30.0)).unwrap().height, 0.0);
}

#[test]
fn a_faulty_texture_set_is_an_error_at_the_start_and_not_in_play() {
    let folder = tempfile::tempdir().unwrap();
    let error = |path: &std::path::Path| {
        let mut app = landscape("");
        app.context.settings.set("terrain.texture_set", path.to_str().unwrap()).unwrap();
        app.advance(0.0).unwrap_err().to_string()
    };
    let missing = error(&folder.path().join("nowhere"));
    assert!(missing.contains("nowhere") && missing.contains("terrain.texture_set"), "{missing}");
    assert!(error(folder.path()).contains("Color, Albedo or Diffuse"));
    std::fs::write(folder.path().join("mud_Color.png"), "not a picture").unwrap();
    assert!(error(folder.path()).contains("mud_Color.png"));
    std::fs::write(folder.path().join("sand_albedo.JPG"), "").unwrap();
    assert!(error(folder.path()).contains("keep only one"));

    let mut app = landscape("");
    app.update_frame().unwrap();
    set(&mut app, "terrain.texture_set=nowhere");
    app.update_frame().unwrap();
}
