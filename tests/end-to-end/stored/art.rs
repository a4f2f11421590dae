//! Particle effects, sprite sets and grid sheets.

use bunraku::{assets::Image, prelude::*};
use bunraku_particles::{Blending, Look, ParticleEffect, ParticleLayer, Shape};
use bunraku_sprites::{
    Directions, Frame, Piece, Playback, Point, Sequence, SpriteSetBuilder, Step, Tile,
};
use std::{path::Path, sync::Arc};

fn body(beside: &Path) -> Image {
    Image::load(beside.with_file_name("inputs").join("body.png")).unwrap()
}

pub(super) fn effect(path: &Path) {
    let colors = [(0.0, Vec4::new(4.0, 2.0, 1.0, 1.0)), (1.0, Vec4::new(0.5, 0.25, 0.125, 0.0))];
    let first = ParticleLayer::new()
        .with_shape(Shape::Box(Vec3::new(1.0, 2.0, 3.0)))
        .with_rate(40.0)
        .with_rate_per_metre(5.0)
        .during(0.25..=4.0)
        .with_bursts([(0.5, 12), (1.0, 6)])
        .with_repeat(2.5)
        .with_life(1.5..=3.0)
        .with_speed(0.5..=0.75)
        .with_direction(Vec3::Z, 0.375)
        .with_outward_speed(0.125..=0.25)
        .with_inherited_velocity(0.625)
        .attached()
        .with_gravity(Vec3::new(0.0, -9.0, 0.0))
        .with_drag(1.25)
        .with_wind(Vec3::new(2.0, 0.0, 1.0))
        .with_turbulence(0.875, 1.75)
        .with_size(0.25..=0.5)
        .with_size_over_life([(0.0, 0.5), (1.0, 2.0)])
        .with_color_over_life(colors)
        .with_spin(-1.0..=2.0)
        .with_tumble(3.5)
        .with_stretch(0.0625)
        .with_blending(Blending::Alpha)
        .with_look(Look::Image(Arc::new(body(path))))
        .with_frames(4, 2)
        .with_random_frame()
        .lit()
        .with_softness(0.1875);
    let second = ParticleLayer::new()
        .with_shape(Shape::Ring(0.5))
        .with_rate(7.0)
        .with_life(2.0..=2.0)
        .with_look(Look::Star);
    let wanted = ParticleEffect::new([first, second]).unwrap();
    assert_eq!(format!("{:?}", ParticleEffect::load(path).unwrap()), format!("{wanted:?}"));
}

pub(super) fn sprites(path: &Path) {
    let piece = Piece::new("body", [-1, -2]).order(1).layer("hat").flip_x().flip_y();
    let hand = Point::new([5, -10]).order(2).turned(30.0).aimed().showing("drawn");
    let step = Step::new(["stand", "stand"], 8).forward(2).up(1).event("step");
    let wading = Sequence::new(Playback::Once).directions(Directions::One).then("walk").leap(0.5);
    let mut wanted = SpriteSetBuilder::new();
    wanted
        .texels_per_metre(8.0)
        .directions(Directions::Two)
        .sheet("parts", body(path))
        .tile("body", Tile::new("parts", [1, 2, 4, 3]))
        .palette("red", [([0x30, 0x50, 0xc0], [0xc0, 0x30, 0x30])])
        .frame("stand", Frame::new().with(piece.turned(90.0, [1, 2])).point("hand", hand))
        .sequence("walk", Sequence::new(Playback::PingPong).step(step))
        .variant("walk", "water", wading.step(Step::new(["stand"], 3).airborne()));
    assert_eq!(SpriteSetBuilder::load(path).unwrap(), wanted);
}

pub(super) fn grid(path: &Path) {
    let mut set = SpriteSetBuilder::import(path).unwrap();
    assert_eq!(set.build().unwrap().texels_per_metre(), 8.0);
    let ticks = |it: &Sequence| it.steps.iter().map(|step| step.ticks).collect::<Vec<_>>();

    let slash = set.sequence_mut("slash").unwrap().clone();
    assert_eq!((slash.playback, slash.then.as_deref()), (Playback::Once, Some("idle")));
    assert_eq!(ticks(&slash), [4, 9]);
    assert_eq!(slash.steps[1].events, ["hit"]);
    // The second view is two columns on from `first`, and the second step one row down.
    let body = Piece::new("inputs/body.png 3,3", [0, -1]).layer("body");
    let sword = Piece::new("inputs/sword.png 3,3", [-1, -2]).order(1).layer("sword");
    assert_eq!(set.frame_mut("slash.1.right").unwrap().pieces, [body, sword]);

    let idle = set.sequence_mut("idle").unwrap().clone();
    assert_eq!((ticks(&idle), idle.directions), (vec![5; 3], Some(Directions::One)));
    assert_eq!(set.frame_mut(&idle.steps[0].frames[0]).unwrap().pieces.len(), 1);
}
