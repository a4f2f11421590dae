use super::{SCREEN, app, lay_out};
use crate::{Align, Anchor, Element, GameUi, UiSettings, geometry::Rect};
use bunraku::{InputEvent, Random, assets::Image, math::UVec2, prelude::*};
use std::sync::Arc;

/// Left, top, width and height.
#[track_caller]
fn assert_at(element: &Element, wanted: [f32; 4]) {
    let rect = element.placed().rect;
    let found = Vec4::from((rect.min, rect.size()));
    assert!(found.abs_diff_eq(wanted.into(), 1e-2), "{found} is not {wanted:?}");
}

#[test]
fn rows_and_columns_add_up_gaps_padding_and_growth() {
    let game = app().context;
    let column = game.ui().column().padding(10.0, 5.0).gap(4.0).width(320.0);
    let row = column.row().gap(10.0);
    let fixed = row.column().size(60.0, 40.0);
    let [one, three] = [1.0, 3.0].map(|weight| row.column().height(20.0).grow(weight));
    let bar = column.bar(0.5);
    let badge = column.column().size(8.0, 8.0).anchor(Anchor::BottomRight).offset(3.0, -2.0);
    lay_out(&game);
    assert_at(&column, [24.0, 24.0, 320.0, 5.0 + 40.0 + 4.0 + 14.0 + 5.0]);
    assert_at(&fixed, [34.0, 29.0, 60.0, 40.0]);
    assert_at(&one, [104.0, 39.0, 55.0, 20.0]);
    assert_at(&three, [169.0, 39.0, 165.0, 20.0]);
    assert_at(&bar, [34.0, 73.0, 300.0, 14.0]);
    assert_at(&badge, [329.0, 77.0, 8.0, 8.0]);
}

#[test]
fn anchors_pins_and_alignments_put_a_box_where_they_say() {
    use Anchor::*;
    let game = app().context;
    let block = |parent: &Element| parent.column().size(100.0, 50.0);
    let anchors = [TopLeft, Top, TopRight, Left, Center, Right, BottomLeft, Bottom, BottomRight];
    let anchored = anchors.map(|anchor| block(&game.ui()).anchor(anchor));
    let filling = game.ui().column().anchor(Fill);
    let pinned = block(&game.ui()).at(Vec2::new(0.25, 0.5));
    let aligned = [Align::Start, Align::Center, Align::End]
        .map(|align| block(&game.ui().column().width(300.0).align(align)));
    lay_out(&game);
    for (index, element) in anchored.iter().enumerate() {
        let (x, y) = ([24.0, 590.0, 1156.0][index % 3], [24.0, 335.0, 646.0][index / 3]);
        assert_at(element, [x, y, 100.0, 50.0]);
    }
    assert_at(&filling, [0.0, 0.0, 1280.0, 720.0]);
    assert_at(&pinned, [270.0, 335.0, 100.0, 50.0]);
    for (element, x) in aligned.iter().zip([24.0, 124.0, 224.0]) {
        assert_at(element, [x, 24.0, 100.0, 50.0]);
    }
}

#[test]
fn an_image_keeps_its_shape() {
    let (game, image) = (app().context, Arc::new(Image::new(40, 10, vec![255; 1600]).unwrap()));
    let add = || game.ui().column().width(500.0).image(&image);
    let all = [add(), add().width(80.0), add().height(5.0), add().region([30, 4], [99, 99])];
    lay_out(&game);
    for (element, [x, y]) in all.iter().zip([[40.0, 10.0], [80.0, 20.0], [20.0, 5.0], [10.0, 6.0]])
    {
        assert_at(element, [24.0, 24.0, x, y]);
    }
}

#[test]
fn a_list_gives_up_its_height_and_what_is_fixed_does_not() {
    let game = app().context;
    let column = game.ui().column().gap(0.0);
    let (list, footer) = (column.list().gap(0.0), column.column().size(50.0, 72.0));
    (0..20).for_each(|_| _ = list.column().height(100.0));
    lay_out(&game);
    assert_at(&list, [24.0, 24.0, 50.0, 600.0]);
    assert_at(&footer, [24.0, 624.0, 50.0, 72.0]);
    assert_eq!(list.placed().overflow, 1400.0);
}

#[test]
fn the_screen_follows_the_picture_or_the_display_and_the_scale() {
    for (size, display, settings, wanted) in [
        ([3840, 2160], 2.0, "ui.scale=1", SCREEN),
        ([320, 180], 1.0, "ui.scale=2", SCREEN / 2.0),
        ([480, 960], 1.0, "ui.scale=1", Vec2::new(960.0, 1920.0)),
        ([3840, 2160], 2.0, "ui.scaling=display", Vec2::new(1920.0, 1080.0)),
    ] {
        let mut app = app();
        app.send_input(InputEvent::Picture { size: UVec2::from(size), scale: display });
        let (key, value) = settings.split_once('=').unwrap();
        app.context.settings.set(key, value).unwrap();
        let canvas = app.context.settings.get::<UiSettings>().canvas(&app.context.input);
        assert!(canvas.abs_diff_eq(wanted, 1e-2), "{canvas} for {size:?}");
    }
}

/// Adds a random tree, and notes each of its parents with their children.
fn grow_tree(
    parent: &Element,
    depth: u32,
    random: &mut Random,
    all: &mut Vec<(Element, Vec<Element>)>,
) -> Element {
    let mut pick = |count: u64| random.bits() % count;
    if depth == 0 || pick(5) == 0 {
        return parent.column().size(1.0 + pick(40) as f32, 1.0 + pick(30) as f32);
    }
    let element = if pick(2) == 0 { parent.row() } else { parent.column() };
    let align = [Align::Start, Align::Center, Align::End, Align::Stretch][pick(4) as usize];
    element
        .padding(pick(6) as f32, pick(6) as f32)
        .gap(pick(6) as f32)
        .grow(pick(3) as f32)
        .align(align);
    let count = 1 + pick(3);
    let children = (0..count).map(|_| grow_tree(&element, depth - 1, random, all)).collect();
    all.push((element.clone(), children));
    element
}

#[test]
fn random_children_stay_inside_their_parent_and_apart() {
    let (game, mut random, mut all) = (app().context, Random::new(7), Vec::new());
    (0..200)
        .for_each(|_| _ = grow_tree(&game.ui().column().size(4e3, 4e3), 4, &mut random, &mut all));
    lay_out(&game);
    assert!(all.len() > 1000);
    let inside = |element: &Element| element.placed().rect.grown(Vec2::splat(-0.01));
    for (parent, children) in &all {
        let outer = parent.placed().rect;
        let rects: Vec<Rect> = children.iter().map(inside).collect();
        for (index, rect) in rects.iter().enumerate() {
            assert!(outer.contains(rect.min) && outer.contains(rect.max), "{rect:?} in {outer:?}");
            assert!(!rects[..index].iter().any(|other| other.overlaps(*rect)));
        }
    }
}

#[test]
fn numbers_that_are_none_leave_the_layout_finite() {
    let game = app().context;
    let all = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -3.0, 0.0].map(|bad| {
        let row = game.ui().row().padding(bad, bad).gap(bad).offset(bad, bad).text_size(bad);
        let text = row.text("a b").grow(bad).width(bad);
        [text, row.bar(bad).height(bad), row.slider("s", &mut { bad }, bad..=bad), row]
    });
    lay_out(&game);
    for rect in all.iter().flatten().map(|element| element.placed().rect) {
        assert!(rect.min.is_finite() && rect.size().cmpge(Vec2::ZERO).all(), "{rect:?}");
    }
}
