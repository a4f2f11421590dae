//! What the studio copies, writes and reads.

use super::{placement, studio, worn};
use crate::harness::Harness;
use bunraku::prelude::*;
use bunraku_equipment::{Catalogue, Loadout, Outfit};

#[test]
fn a_placement_is_copied_saved_exported_and_read_back() {
    let (folder, mut h) = (tempfile::tempdir().unwrap(), studio(Transform::IDENTITY));
    let loadout = |h: &mut Harness| h.game().single::<Outfit>().unwrap().loadout().clone();
    let usual = loadout(&mut h);
    h.click("Short sword");
    h.enter("rotation z", "12.5");
    h.drag_by("position z", egui::vec2(40.0, 0.0));
    let (tuned, sword) = (loadout(&mut h), placement(&mut h, "short_sword"));
    assert!(sword.degrees.z == 12.5 && (sword.position.z - 0.04).abs() < 0.002, "{sword:?}");

    h.click("Copy entry");
    let mut pasted = Catalogue::built_in();
    pasted.read_text("pasted.toml", &format!("version = 1\n{}", h.clipboard())).unwrap();
    assert_eq!(pasted.item("short_sword").unwrap().placement, sword);

    h.enter("loadout name", "duel");
    h.click("Save");
    assert!(h.game().user_folder().unwrap().join("loadouts/duel.toml").is_file());
    let file = folder.path().join("kit.toml");
    h.enter("loadout file", file.to_str().unwrap());
    h.click("Export");
    let ways: [&dyn Fn(&mut Harness); 3] = [
        &|h| ["Load", "duel"].into_iter().for_each(|it| h.click(it)),
        &|h| h.click("Import"),
        &|h| h.drop_file(&file),
    ];
    for read_back in ways {
        h.click("Reset");
        assert_eq!(loadout(&mut h), usual);
        read_back(&mut h);
        assert_eq!(loadout(&mut h), tuned);
    }

    std::fs::write(&file, "version = 1\n[[worn]]\nid = \"katan\"\n").unwrap();
    h.drop_file(&file);
    assert!(h.shows("kit.toml: line 3") && loadout(&mut h) == tuned);

    let entry = "id = 'fan'\ncategory = 'attachment'\nfile = 'fan.obj'\nplacement.joint = 'hand.l'";
    std::fs::write(folder.path().join("fan.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    std::fs::write(&file, format!("version = 1\n[[item]]\n{entry}")).unwrap();
    h.click("Export");
    assert!(h.shows("not replaced"));
    h.drop_file(&file);
    h.click("fan");
    assert_eq!(worn(&mut h), "scabbard short_sword fan");
    assert!(h.game().single::<Outfit>().unwrap().entity("fan").is_some());
}

#[test]
fn neither_a_change_of_gear_nor_a_save_loses_a_placement() {
    let mut h = studio(Transform::IDENTITY);
    h.enter("position x", "0.3");
    for label in ["Naginata", "Katana", "wear katana", "wear katana"] {
        h.click(label);
    }
    assert_eq!(placement(&mut h, "katana").position.x, 0.3);
    ["Naginata", "Reset", "Naginata", "Katana"].into_iter().for_each(|it| h.click(it));
    assert_eq!(placement(&mut h, "katana").position.x, 0.026);

    let file = Loadout::saved_path(h.game(), "foreign").unwrap();
    let text = "version = 1\n[[worn]]\nid = \"fan\"\n";
    bunraku::assets::write_file(&file, text.as_bytes()).unwrap();
    let name = h.value("loadout name");
    ["Load", "foreign"].into_iter().for_each(|it| h.click(it));
    assert!(h.shows("no item \"fan\"") && h.value("loadout name") == name);
    h.enter("loadout name", "foreign");
    h.click("Replace");
    assert!(h.shows("not replaced") && std::fs::read_to_string(&file).unwrap() == text);

    h.enter("loadout name", "bare");
    ["wear katana", "wear scabbard", "Save", "Reset"].into_iter().for_each(|it| h.click(it));
    assert_eq!(worn(&mut h), "katana scabbard");
    h.drop_file(file.with_file_name("bare.toml"));
    assert_eq!(worn(&mut h), "");
}
