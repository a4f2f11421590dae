use super::{
    studio::{SIZE, Studio},
    text::width_of,
};
use crate::{Anchor, Color, Element, Font, GameUi, Theme};
use bunraku::{InputEvent, assets::Image, prelude::*, render::Projection};
use cosmic_text::skrifa::{
    FontRef, MetadataProvider,
    instance::{LocationRef, Size},
    outline::OutlinePen,
};
use std::{f32::consts::PI, sync::Arc};

/// The signed area of a TrueType outline, exactly.
#[derive(Default)]
struct Area {
    start: Vec2,
    at: Vec2,
    sum: f32,
}

impl OutlinePen for Area {
    fn move_to(&mut self, x: f32, y: f32) {
        (self.start, self.at) = (Vec2::new(x, y), Vec2::new(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.sum += std::mem::replace(&mut self.at, Vec2::new(x, y)).perp_dot(self.at) / 2.0;
    }

    /// A parabola cuts off two thirds of its control triangle.
    fn quad_to(&mut self, via_x: f32, via_y: f32, x: f32, y: f32) {
        self.sum += (Vec2::new(via_x, via_y) - self.at).perp_dot(Vec2::new(x, y) - self.at) / 3.0;
        self.line_to(x, y);
    }

    fn curve_to(&mut self, _: f32, _: f32, _: f32, _: f32, _: f32, _: f32) {
        unreachable!("TrueType has no cubic curves");
    }

    fn close(&mut self) {
        self.line_to(self.start.x, self.start.y);
    }
}

fn area_of(font: &[u8], text: &str, size: f32) -> f32 {
    let (font, mut area) = (FontRef::new(font).unwrap(), Area::default());
    for letter in text.chars() {
        let outline = font.outline_glyphs().get(font.charmap().map(letter).unwrap()).unwrap();
        outline.draw((Size::new(size), LocationRef::default()), &mut area).unwrap();
    }
    area.sum.abs()
}

fn white_text(game: &Context, text: &str, size: f32) -> Element {
    game.ui().text(text).text_size(size).color(Color::WHITE).anchor(Anchor::Center)
}

#[track_caller]
fn assert_near(found: f32, wanted: f32, share: f32) {
    assert!((found / wanted - 1.0).abs() < share, "{found} is not {wanted}");
}

#[test]
fn glyphs_cover_the_area_of_their_outlines_in_each_font_and_script() {
    Studio::open(|studio| {
        let sans = dejavu::sans::regular();
        // Hinting moves the edges of small glyphs onto pixels, and so changes their area a little.
        for (text, size, share) in [("Жωא", 70.0, 0.01), ("Hamburg 42", 28.0, 0.08)] {
            white_text(studio.clear(), text, size);
            assert_near(studio.picture().ink(), area_of(sans, text, size), share);
        }
        white_text(studio.clear(), "Ro", 90.0).bold();
        assert_near(studio.picture().ink(), area_of(dejavu::sans::bold(), "Ro", 90.0), 0.01);

        let serif = dejavu::serif::regular();
        studio.game().settings.get_mut::<Theme>().fonts =
            vec![Font::from_bytes("serif", serif).unwrap()];
        white_text(studio.clear(), "Rא", 90.0);
        let wanted = area_of(serif, "R", 90.0) + area_of(sans, "א", 90.0);
        assert_near(studio.picture().ink(), wanted, 0.01);
    });
}

#[test]
fn text_is_rasterised_at_its_real_size_whatever_the_scales() {
    Studio::open(|studio| {
        white_text(studio.clear(), "Sharp", 48.0).shadow(0.0);
        let large = studio.picture();
        white_text(studio.set("ui.scale=2 display.render_scale=0.5").clear(), "Sharp", 24.0)
            .shadow(0.0);
        assert_eq!(studio.picture(), large);
    });
}

#[test]
fn right_to_left_text_starts_at_the_right() {
    Studio::open(|studio| {
        for (text, is_right) in [("אב", true), ("ab", false)] {
            white_text(studio.clear(), text, 20.0).width(200.0);
            let wanted = if is_right { 228.0 - width_of(text) * 20.0 } else { 28.0 };
            assert!((studio.picture().bounds()[0] - wanted - 1.5).abs() <= 1.5);
        }
    });
}

#[test]
fn boxes_borders_bars_and_shadows_have_their_areas() {
    Studio::open(|studio| {
        let block = |game: &Context| game.ui().column().size(100.0, 60.0).radius(20.0);
        let area =
            |width: f32, height: f32, radius: f32| width * height - (4.0 - PI) * radius * radius;
        block(studio.clear()).fill(Color::WHITE);
        let picture = studio.picture();
        assert_eq!(picture.bounds(), [24.0, 24.0, 100.0, 60.0]);
        assert_near(picture.ink(), area(100.0, 60.0, 20.0), 0.002);

        block(studio.clear()).border(5.0, Color::WHITE).opacity(0.6);
        let ring = area(100.0, 60.0, 20.0) - area(90.0, 50.0, 15.0);
        assert_near(studio.picture().ink(), ring * 0.6, 0.01);

        studio.clear().ui().bar(0.25).width(202.0).radius(0.0).color(Color::WHITE);
        assert_eq!(studio.picture().bounds(), [25.0, 25.0, 50.0, 12.0]);

        // Linear light of 0.216 is the middle of sRGB. A shadow falls around a box and not in it.
        studio.clear().ui().column().anchor(Anchor::Fill).fill(Vec3::splat(0.216));
        block(studio.game()).shadow(12.0);
        let picture = studio.picture();
        assert_eq!([picture.at(70, 80), picture.at(70, 101)], [[128; 3]; 2]);
        assert!(picture.at(70, 85)[0] < 100);
    });
}

#[test]
fn images_show_their_texels_small_or_large_and_bleed_nothing() {
    Studio::open(|studio| {
        let texel =
            |x: u32, y: u32| [(x * 7 % 256) as u8, (y * 11 % 256) as u8, ((x + y) % 2 * 200) as u8];
        let image = |width: u32| {
            let texels = (0..width * 32).map(|at| texel(at % width, at / width));
            let bytes = texels.flat_map(|[red, green, blue]| [red, green, blue, 255]);
            Arc::new(Image::new(width, 32, bytes.collect()).unwrap())
        };
        let (small, large, ui) = (image(32), image(300), studio.clear().ui());
        let add = |image, y: f32| ui.image(image).anchor(Anchor::TopLeft).offset(-24.0, y - 24.0);
        add(&small, 0.0);
        add(&large, 32.0).width(300.0);
        add(&small, 64.0).region([4, 8], [8, 8]).width(32.0).pixelated();
        add(&small, 96.0).width(8.0);
        add(&small, 128.0).region([3, 0], [1, 1]).size(32.0, 32.0);
        let picture = studio.picture();
        for (x, y) in (0..32).flat_map(|y| (0..32).map(move |x| (x, y))) {
            assert_eq!(picture.at(x, y), texel(x, y));
            assert_eq!(picture.at(x + 200, y + 32), texel(x + 200, y));
            assert_eq!(picture.at(x, y + 64), texel(4 + x / 4, 8 + y / 4));
            assert_eq!(picture.at(x / 4, y / 4 + 96)[2], 100);
            assert_eq!(picture.at(x, y + 128), texel(3, 0));
        }
    });
}

#[test]
fn a_list_cuts_its_children_off() {
    Studio::open(|studio| {
        let list = studio.clear().ui().list().size(100.0, 50.0);
        list.column().height(90.0).fill(Color::WHITE);
        assert_eq!(studio.picture().ink_in_column(60, 0..192), 50.0);
    });
}

#[test]
fn a_label_stands_where_the_picture_shows_its_entity() {
    Studio::open(|studio| {
        let label = |game: &Context| game.ui().column().size(10.0, 6.0).fill(Color::WHITE);
        let walker = studio.game().world.spawn((Transform::from_xyz(0.0, 0.0, -2.0), Walks));
        let walk = |game: &Context| {
            for (transform, _) in &mut game.world.query::<(&mut Transform, &Walks)>() {
                transform.translation.x += 1.0;
            }
        };
        studio.0.app.add_system(Stage::Move, System::new("walk", walk));
        // Half way through its second step of a metre, at 48 pixels a metre.
        studio.0.app.advance(1.5 / 60.0).unwrap();
        label(studio.clear()).over(walker, Vec3::Y);
        label(studio.game()).at_point(Vec3::new(0.0, 0.0, 2.0));
        assert_eq!(studio.picture().bounds(), [128.0 + 72.0 - 5.0, 96.0 - 48.0 - 6.0, 10.0, 6.0]);
        studio.game().world.despawn(walker).unwrap();
        assert_eq!(studio.picture().ink(), 0.0);

        label(studio.clear()).at_point(Vec3::NEG_Z).fill(Color::hex(0x0000ff));
        label(studio.game()).at_point(Vec3::NEG_Z * 5.0);
        assert_eq!(studio.picture().at(128, 93), [0, 0, 255]);
    });
}

struct Walks;

#[test]
fn an_orthographic_camera_shows_only_what_is_in_front_of_it() {
    Studio::open(|studio| {
        let lens = Projection::Orthographic { height: 4.0, far: 50.0 };
        studio.game().world.spawn((Transform::IDENTITY, Camera::new(lens).with_priority(1)));
        let game = studio.clear();
        for point in [Vec3::new(1.0, 1.0, -9.0), Vec3::new(-1.0, -1.0, 9.0)] {
            game.ui().column().size(10.0, 6.0).fill(Color::WHITE).at_point(point);
            game.debug().line(point, point - Vec3::Y / 2.0, Color::WHITE);
        }
        assert_eq!(studio.picture().bounds(), [171.0, 42.0, 10.0, 31.0]);
    });
}

#[test]
fn a_layout_for_a_recorded_size_is_stretched_over_the_real_one() {
    Studio::open(|studio| {
        let mut bounds_in = |size: [u32; 2]| {
            studio.0.app.send_input(InputEvent::Picture { size: size.into(), scale: 1.0 });
            studio.0.app.advance(1.0 / 60.0).unwrap();
            studio.clear().ui().column().size(80.0, 40.0).fill(Color::WHITE);
            studio.picture().bounds()
        };
        let found = [bounds_in([512, 768]), bounds_in(SIZE)];
        assert_eq!(found, [[12.0, 6.0, 40.0, 10.0], [24.0, 24.0, 80.0, 40.0]]);
    });
}

#[test]
fn everything_takes_one_pass_and_two_draws_and_nothing_takes_none() {
    Studio::open(|studio| {
        let cost = |studio: &mut Studio| {
            (0..2).for_each(|_| studio.0.draw().unwrap());
            let stats = studio.stats();
            (stats.passes.iter().filter(|pass| pass.name == "ui").count(), stats.draw_calls)
        };
        studio.clear().ui().column().text(" ");
        let (passes, calls) = cost(studio);
        assert_eq!(passes, 0);

        let (game, icon) = (studio.clear(), Arc::new(Image::new(2, 2, vec![200; 16]).unwrap()));
        let menu = game.ui().menu("Menu");
        menu.slider("Volume", &mut 0.5, 0.0..=1.0).image(&icon);
        for index in 0..500 {
            let point = Vec3::new(index as f32 / 500.0, 0.0, -1.0);
            game.ui().bar(0.5).size(8.0, 4.0).at_point(point).text(index % 3);
            game.debug().line(point, point + Vec3::Y * 0.1, Color::RED);
        }
        assert_eq!(cost(studio), (1, calls + 2));
    });
}

#[test]
fn a_full_atlas_is_emptied_or_grows_and_the_picture_stays_right() {
    Studio::open(|studio| {
        // Each tile takes a quarter of a page, and shows as one pixel.
        let tile =
            |shade: u8| Arc::new(Image::new(256, 256, [shade, 0, 0, 255].repeat(1 << 16)).unwrap());
        let show = |studio: &mut Studio, shades: std::ops::Range<u8>| {
            let ui = studio.clear().ui();
            for (x, shade) in (0..).zip(shades.clone()) {
                ui.image(&tile(shade)).size(256.0, 256.0).offset(x as f32 - 24.0, 150.0);
            }
            white_text(studio.game(), "Steady", 30.0);
            let picture = studio.picture();
            assert!((0..).zip(shades).all(|(x, shade)| picture.at(x, 180) == [shade, 0, 0]));
            let text: Vec<_> = picture.reds().take(256 * 150).collect();
            (text, studio.stats().counts["ui_atlas_pages"][0])
        };
        let (steady, _) = show(studio, 0..0);
        for first in [10, 20, 30, 40] {
            let (text, pages) = show(studio, first..first + 6);
            assert!(text == steady && pages <= 6, "{pages} pages");
        }
        let (text, pages) = show(studio, 100..126);
        assert!(text == steady && pages >= 7);
    });
}

#[test]
fn a_steady_frame_allocates_no_more_for_many_labels_and_sends_no_glyph() {
    Studio::open(|studio| {
        let mut cost = |count: u64| {
            let frame = |studio: &mut Studio| {
                let game = studio.clear();
                for index in 0..count {
                    let label = game.ui().column().at_point(Vec3::NEG_Z).width(20.0);
                    label.text(format_args!("{} {}", index % 2, index % 3)).text_size(16.0);
                    label.bar(0.5);
                    game.debug().line(Vec3::NEG_Z, Vec3::NEG_Z, Color::RED);
                }
                studio.0.draw().unwrap();
                studio.0.finish().unwrap()
            };
            (0..4).for_each(|_| _ = frame(studio));
            let allocations = allocation_counter::measure(|| _ = frame(studio)).count_total;
            (allocations, studio.stats().uploaded_bytes)
        };
        let (few, many) = (cost(6), cost(200));
        // The thread pool's queue allocates now and then.
        assert!(many.0 <= few.0 + 2 && many.1 < 200_000, "{few:?} and {many:?}");
    });
}
