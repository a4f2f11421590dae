//! Catalogues and loadouts as text.

use super::{GEAR, catalogue, doll};
use crate::{Catalogue, Flames, Loadout, Outfit, Placement};
use bunraku::{Random, prelude::*};
use bunraku_figure::{KATANA_BLADE, Prop};

#[test]
fn the_built_in_items_sit_where_the_figures_clips_expect_them() {
    let catalogue = Catalogue::built_in();
    for item in catalogue.items() {
        let socket = Prop::ALL.iter().find(|it| it.name() == item.id()).unwrap().socket();
        let [own, usual] = [item.placement.offset(), socket.offset()].map(|it| it.to_affine());
        assert!(item.placement.joint == socket.joint() && own.abs_diff_eq(usual, 1e-6), "{item:?}");
    }
    let fire = catalogue.item("katana").unwrap().placement.fire.unwrap();
    assert!(fire.center.abs_diff_eq(KATANA_BLADE.center(), 1e-6));
    assert!(fire.size.abs_diff_eq(KATANA_BLADE.size(), 1e-6));
}

#[test]
fn any_placement_comes_back_from_an_entry_and_from_a_loadout() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Random::new(7));
    let (file, known, body) = (folder.path().join("a.toml"), catalogue(GEAR).unwrap(), doll());
    let mut item = known.item("hat").unwrap().clone();
    item.name = "Ada's \"best\" \\ 帽子\n".into();
    for round in 0..40 {
        let mut vector = |least, most| Vec3::from([(); 3].map(|()| random.between(least..most)));
        let mut placement = Placement::on("hand");
        (placement.position, placement.degrees) = (vector(-1e-4, 1e-4), vector(-360.0, 360.0));
        placement.scale = vector(0.01, 1000.0).x;
        let mut fire = Flames::new(vector(-1e4, 1e4), vector(0.001, 2.0));
        (fire.degrees, fire.height) = (vector(-9.0, 9.0), vector(0.02, 20.0).x);
        placement.fire = (round % 2 == 0).then_some(fire);

        let copied = catalogue(&format!("version = 1\n{}", item.entry(&placement))).unwrap();
        let copy = copied.item("hat").unwrap();
        assert_eq!(
            (&copy.placement, &copy.name, &copy.hides),
            (&placement, &item.name, &item.hides)
        );

        let mut outfit = Outfit::new(known.clone());
        outfit.place("hat", placement).unwrap();
        outfit.loadout().save(&file).unwrap();
        assert_eq!(&Loadout::load(&file, &known, &body).unwrap(), outfit.loadout());
    }
}

#[test]
fn angles_give_their_rotation_back_and_stay_near_those_before() {
    let mut random = Random::new(3);
    for round in 0..500 {
        let mut placement = Placement::on("hand");
        placement.degrees = Vec3::from([(); 3].map(|()| random.between(-179.0..179.0).round()));
        placement.degrees.y =
            [placement.degrees.y, 90.0, -90.0][(round % 8_usize).saturating_sub(5)];
        let [x, y, z] = placement.degrees.to_array().map(f32::to_radians);
        let wanted = Quat::from_rotation_z(z) * Quat::from_rotation_y(y) * Quat::from_rotation_x(x);
        let before = placement.degrees;
        placement.set_rotation(wanted);
        let axes = |it: Quat| bunraku::math::Mat3::from_quat(it);
        assert!(axes(placement.offset().rotation).abs_diff_eq(axes(wanted), 3e-4), "{before}");
        assert!(before.y.abs() == 90.0 || placement.degrees == before, "{before} {placement:?}");
    }
}

#[test]
fn a_faulty_catalogue_names_its_line_and_the_repair_and_adds_nothing() {
    for (old, new, wanted) in [
        ("version = 1", "", "line 1: no version; add"),
        ("version = 1", "version = 2", "update the engine"),
        ("[[item]]", "[[items]]\n[[item]]", "line 2: unknown field `items`"),
        ("\"weapon\"", "\"sword\"", "line 4: unknown variant `sword`, expected `weapon` or"),
        ("id = \"rod\"", "id = \" \"", "line 3: the id is empty"),
        ("id = \"club\"", "id = \"rod\"", "line 13: line 3 has the id \"rod\" too"),
        (
            "model = \"rod\"",
            "model = \"road\"",
            "line 5: the game supplies no model \"road\"; did you mean \"rod\"",
        ),
        ("model = \"rod\"", "file = \"rod.glb\"", "line 5: there is no file rod.glb"),
        ("model = \"rod\"", "", "line 3: \"rod\" needs one model"),
        ("worn = true", "file = \"rod.glb\"", "line 3: \"rod\" needs one model"),
        ("joint = \"hand\"\np", "p", "line 7: missing field `joint`"),
        ("degrees", "rotation", "line 10: unknown field `rotation`"),
        ("0.2, 0]", "0.2]", "line 9: 2 numbers; give three"),
        ("0, 90]", "0, 90, 1]", "line 10: 4 numbers; give three"),
        ("0.2, 0]", "nan, 0]", "line 9: a coordinate cannot be NaN"),
        ("0.2, 0]", "1e300, 0]", "line 9: a coordinate cannot be inf"),
        (
            "degrees = [90, 0, 90]",
            "scale = 0",
            "line 10: the scale cannot be 0; give a number from",
        ),
        ("size = [0.1", "size = [-0.1", "line 11: a side cannot be -0.1"),
    ] {
        let mut catalogue = catalogue("version = 1").unwrap();
        let error = catalogue.read_text("gear.toml", &GEAR.replacen(old, new, 1)).unwrap_err();
        let message = error.to_string();
        assert!(message.starts_with("gear.toml: ") && message.contains(wanted), "{message}");
        assert!(catalogue.items().is_empty());
    }
}

#[test]
fn a_loadout_is_checked_against_the_catalogue_and_the_body_and_replaces_only_its_kind() {
    let (folder, known) = (tempfile::tempdir().unwrap(), catalogue(GEAR).unwrap());
    let file = folder.path().join("kit.toml");
    let load = |entries: &str| {
        std::fs::write(&file, format!("\u{feff}version = 1\r\n[[worn]]\r\n{entries}")).unwrap();
        Loadout::load(&file, &known, &doll())
    };
    let plain = load("id = \"rod\"").unwrap();
    assert_eq!(plain.placement("rod"), Some(&known.item("rod").unwrap().placement));
    for (entries, wanted) in [
        ("id = \"hut\"", "line 3: the catalogue has no item \"hut\"; did you mean \"hat\""),
        ("id = \"hat\"\nplacement.joint = \"Hand\"", "hat: doll has no joint \"Hand\"; did you"),
        ("id = \"hat\"\n[[worn]]\nid = \"hat\"", "line 5: \"hat\" is worn twice"),
        ("id = \"hat\"\njoint = \"hand\"", "line 4: unknown field `joint`"),
    ] {
        let message = load(entries).unwrap_err().to_string();
        assert!(message.contains("kit.toml") && message.contains(wanted), "{message}");
    }

    std::fs::write(&file, GEAR).unwrap();
    assert!(plain.save(&file).unwrap_err().to_string().contains("not replaced"));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), GEAR);
    let game = App::new().context;
    let saved = Loadout::saved_path(&game, "../up").unwrap();
    assert_eq!(saved, game.user_folder().unwrap().join("loadouts/---up.toml"));
}
