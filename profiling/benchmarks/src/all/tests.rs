use super::{
    cases::{AIMS, in_order},
    figures::{Figures, number},
    page::Page,
};
use serde_json::json;

/// The peer takes 900, 600 and 300 ms in its rounds, and we take 150 ms each time.
fn figures(has_peer: bool) -> Figures {
    let mut figures = Figures::default();
    for run in in_order(3, has_peer) {
        let before = figures.of(&run, "median_ms").map_or(1200.0, |it| it.least);
        let ms = if run.starts_with("peer") { before - 300.0 } else { 150.0 };
        figures.add(&run, json!({"median_ms": ms, "peak_rss_mib": 100, "device": "a <GPU>"}));
    }
    figures
}

#[test]
fn an_aim_is_judged_by_the_medians() {
    let judged = |has_peer| AIMS.each_ref().map(|aim| figures(has_peer).judge(aim));
    let [four, short] = [true, false].map(|holds| Some((4.0, holds)));
    let (memory, million) = (Some((1.0, false)), Some((0.25, true)));
    assert_eq!(judged(true)[..7], [four, four, short, memory, million, short, short]);
    assert_eq!(judged(true)[9..], [Some((150.0, false)), Some((150.0, true))]);
    assert_eq!(judged(false)[..7], [None; 7]);
}

#[test]
fn only_the_marked_parts_of_a_page_change() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.md");
    let marked = |name| format!("Kept.\n<!-- {name} -->old<!-- /{name} -->\n");
    let mut text = ["others", "aims", "growth"].map(marked).concat();
    std::fs::write(&path, &text).unwrap();
    assert!(Page::open(&path).err().unwrap().to_string().contains("add <!-- machine -->"));

    text += &marked("machine");
    std::fs::write(&path, &text).unwrap();
    let [first, second] = [(); 2].map(|()| {
        Page::open(&path).unwrap().rewrite(&figures(true), "a chip").unwrap();
        std::fs::read_to_string(&path).unwrap()
    });
    assert_eq!(first, second);
    assert_eq!((first.matches("Kept.").count(), first.matches(">old<").count()), (4, 0));
    let row = "| 100 Knights | 150 | 600 (300–900) | 4 times as fast | 4 or more: met |";
    assert!(first.contains(row) && first.contains("5 or more: **missed**"), "{first}");
    let plot = std::fs::read_to_string(folder.path().join("images/against-bevy.svg")).unwrap();
    assert!(plot.contains(">100 Knights<") && !plot.contains("NaN"), "{plot}");
}

#[test]
fn numbers_have_three_digits_and_commas() {
    let values = [0.0, 0.012_345, 1.5, 66.666, 99.97, 100.0, 1234.5678, 1e5, 1e6];
    let texts = ["0", "0.0123", "1.5", "66.7", "100", "100", "1,235", "100,000", "1,000,000"];
    assert_eq!(values.map(number), texts);
}
