//! Effects as files.

use super::quarters;
use bunraku::prelude::*;
use bunraku_particles::{Blending, Look, ParticleEffect, ParticleLayer, Shape};

fn load(text: &str) -> Result<ParticleEffect> {
    let folder = tempfile::tempdir().unwrap();
    quarters(4).save_png(folder.path().join("leaf.png")).unwrap();
    std::fs::write(folder.path().join("effect.toml"), text).unwrap();
    ParticleEffect::load(folder.path().join("effect.toml"))
}

#[test]
fn a_file_says_all_that_the_builder_does() {
    let text = r#"version = 1
        [[layer]]
        shape = { box = [1, 2, 3] }
        rate = 4
        rate_per_metre = 5
        during = [0.5, inf]
        bursts = [[0, 6], [0.5, 7]]
        repeat = 8
        life = [1, 2]
        speed = 3
        direction = [1, 0, 0]
        spread = 0.5
        outward_speed = [-1, 1]
        inherited_velocity = 0.25
        attached = true
        gravity = [0, -9, 0]
        drag = 2
        wind = [1, 0, 2]
        turbulence = 0.3
        turbulence_size = 4
        size = [0.1, 0.2]
        size_over_life = [[0, 0], [1, 2]]
        color_over_life = [[0, 9, 8, 7, 0.5]]
        spin = [-2, 2]
        tumble = 3
        stretch = 0.1
        blending = "alpha"
        image = "leaf.png"
        frames = [2, 2]
        random_frame = true
        lit = true
        softness = 0.2

        [[layer]]
        shape = { ring = 2 }
        look = "star"
        rate = 1"#;
    let all = ParticleLayer::new()
        .with_shape(Shape::Box(Vec3::new(1.0, 2.0, 3.0)))
        .with_rate(4.0)
        .with_rate_per_metre(5.0)
        .during(0.5..=f32::INFINITY)
        .with_bursts([(0.0, 6), (0.5, 7)])
        .with_repeat(8.0)
        .with_life(1.0..=2.0)
        .with_speed(3.0..=3.0)
        .with_direction(Vec3::X, 0.5)
        .with_outward_speed(-1.0..=1.0)
        .with_inherited_velocity(0.25)
        .attached()
        .with_gravity(Vec3::new(0.0, -9.0, 0.0))
        .with_drag(2.0)
        .with_wind(Vec3::new(1.0, 0.0, 2.0))
        .with_turbulence(0.3, 4.0)
        .with_size(0.1..=0.2)
        .with_size_over_life([(0.0, 0.0), (1.0, 2.0)])
        .with_color_over_life([(0.0, Vec4::new(9.0, 8.0, 7.0, 0.5))])
        .with_spin(-2.0..=2.0)
        .with_tumble(3.0)
        .with_stretch(0.1)
        .with_blending(Blending::Alpha)
        .with_look(Look::Image(quarters(4)))
        .with_frames(2, 2)
        .with_random_frame()
        .lit()
        .with_softness(0.2);
    let few =
        ParticleLayer::new().with_shape(Shape::Ring(2.0)).with_look(Look::Star).with_rate(1.0);
    let built = format!("{:?}", ParticleEffect::new([all, few]).unwrap());
    assert_eq!(format!("{:?}", load(text).unwrap()), built);
    assert_eq!(
        format!("{:?}", load(&format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap()),
        built
    );
}

#[test]
fn a_fault_is_named_with_its_line_and_its_repair() {
    for (line, problem) in [
        ("colour = 1", "unknown field `colour`"),
        ("life = [2, 1]", "life: 2 is above 1; give the lesser first"),
        ("life = 0", "life: 0 is out of range; give 0.001 to 600"),
        ("life = \"long\"", "give a number, or the least and the most"),
        ("speed = [1, 2, 3]", "give 2 numbers"),
        ("gravity = [0, 1, 2, 3]", "give 3 numbers"),
        ("drag = nan", "drag: NaN is out of range"),
        ("spread = 45", "radians"),
        ("direction = [0, 0, 0]", "no length"),
        ("wind = [1, 0, 0]", "give a drag"),
        ("bursts = [[10, 0.5]]", "whole number"),
        ("shape = { ball = -1 }", "shape: -1 is out of range"),
        ("shape = \"cone\"", "unknown variant `cone`"),
        ("size_over_life = []", "give 1 to 8"),
        ("size_over_life = [[1, 1], [0, 1]]", "order of their times"),
        ("color_over_life = [[0, 255, 255, 255, 255]]", "for alpha"),
        ("frames = [2, 2]", "only an image"),
        ("image = \"missing.png\"", "missing.png"),
    ] {
        let text =
            format!("version = 1\n[[layer]]\nrate = 1\nlife = 1\n[[layer]]\nrate = 1\n{line}\n");
        let error = load(&text).unwrap_err().to_string();
        assert!(error.contains("effect.toml: line 7: ") && error.contains(problem), "{error}");
    }
    for (text, problem) in [
        ("version = 2", "update the engine"),
        ("version = 1", "add a `[[layer]]`"),
        (
            "version = 1\n[[layer]]\n[[layer]]\nrate = 1",
            "line 2: rate: the layer gives no particles",
        ),
    ] {
        let error = load(text).unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
    }
    let layers = [ParticleLayer::smoke(), ParticleLayer::dust().with_drag(-1.0)];
    let error = ParticleEffect::new(layers).unwrap_err().to_string();
    assert!(error.starts_with("layer 2 of a particle effect: drag: -1"), "{error}");
}
