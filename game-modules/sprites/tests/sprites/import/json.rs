use super::{BLUE, CLEAR, GREEN, RED, assert_refused, save, texels, timeline};
use bunraku_sprites::{Aseprite, SpriteSetBuilder, View};
use serde_json::{Value, json};

/// One texel of a 3x1 sheet, trimmed from a 2x1 canvas.
fn entry(name: &str, column: i32, x: i32, duration: u32) -> Value {
    json!({
        "filename": name,
        "frame": { "x": column, "y": 0, "w": 1, "h": 1 },
        "rotated": false,
        "trimmed": true,
        "spriteSourceSize": { "x": x, "y": 0, "w": 1, "h": 1 },
        "sourceSize": { "w": 2, "h": 1 },
        "duration": duration,
    })
}

/// Its names sort in another order than its frames play.
fn export() -> Value {
    let bounds = json!({ "x": 0, "y": 0, "w": 2, "h": 2 });
    json!({
        "frames": [entry("hero 9", 2, 0, 100), entry("hero 10", 0, 1, 50), entry("hero 11", 2, 1, 200)],
        "meta": {
            "image": "C:\\art\\sheet.png",
            "size": { "w": 3, "h": 1 },
            "frameTags": [
                { "name": "swing", "from": 0, "to": 2, "direction": "pingpong" },
                { "name": "undo", "from": 0, "to": 1, "direction": "reverse", "repeat": "2" },
            ],
            "slices": [{ "name": "hand", "keys": [{ "frame": 1, "bounds": bounds }] }],
        },
    })
}

fn read<T>(text: &str, read: impl Fn(std::path::PathBuf) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    save(&folder.path().join("sheet.png"), 3, &[RED, GREEN, BLUE]);
    std::fs::write(folder.path().join("hero.json"), text).unwrap();
    read(folder.path().join("hero.json"))
}

#[test]
fn the_array_and_the_hash_give_the_same_set() {
    let (array, mut hash) = (export(), export());
    let keyed = array["frames"].as_array().unwrap().iter().cloned().map(|mut entry| {
        let name = entry.as_object_mut().unwrap().remove("filename").unwrap();
        format!("{name}: {entry}")
    });
    hash["frames"] = "FRAMES".into();
    let frames = format!("{{{}}}", keyed.collect::<Vec<_>>().join(",\r\n"));
    let hash = format!("\u{feff}{}", hash.to_string().replace("\"FRAMES\"", &frames));
    let parts = read(&array.to_string(), SpriteSetBuilder::import).unwrap();
    assert_eq!(read(&hash, SpriteSetBuilder::import).unwrap(), parts);

    let set = parts.build().unwrap();
    let pictures = ["1", "2", "3"].map(|it| texels(&set.picture(it, [-1, -1, 2, 1]).unwrap()));
    assert_eq!(pictures, [[BLUE, CLEAR], [CLEAR, RED], [CLEAR, BLUE]]);
    assert_eq!(timeline(&set, "swing", View::Front), "1x6 2x3 3x12 2x3");
    assert_eq!(timeline(&set, "undo", View::Front), "2x3 1x6 2x3 1x6");
    assert_eq!(["1", "3"].map(|it| set.point(it, "hand")), [None, Some([0, 0])]);
}

#[test]
fn split_layers_are_put_together_again() {
    let frames = [
        entry("hero (old) (body) 0.aseprite", 0, 0, 100),
        entry("hero (old) (body) 1.aseprite", 0, 1, 100),
        entry("hero (old) (glow (soft)) 1.aseprite", 1, 1, 100),
    ];
    let layers = json!([{ "name": "body" }, { "name": "glow (soft)", "blendMode": "addition" }]);
    let export = json!({ "frames": frames, "meta": { "image": "sheet.png", "layers": layers } });
    let file = read(&export.to_string(), Aseprite::load).unwrap();
    assert!(file.layers().eq([("body", true), ("glow (soft)", true)]));
    assert_eq!(file.frame_count(), 2);
    assert_eq!(texels(&file.picture(2).unwrap()), [CLEAR, [255, 255, 0, 255]]);
}

#[test]
fn inner_padding_does_not_move_the_drawing() {
    let folder = tempfile::tempdir().unwrap();
    save(
        &folder.path().join("hero.png"),
        3,
        &[[CLEAR; 3], [CLEAR, RED, CLEAR], [CLEAR; 3]].concat(),
    );
    let mut padded = entry("hero 0", 0, 1, 100);
    padded["frame"] = json!({ "x": 0, "y": 0, "w": 3, "h": 3 });
    let path = folder.path().join("hero.json");
    std::fs::write(&path, json!({ "frames": [padded] }).to_string()).unwrap();
    assert_eq!(texels(&Aseprite::load(path).unwrap().picture(1).unwrap()), [CLEAR, RED]);
}

#[test]
fn faults_name_their_place() {
    let faults: [(&str, Value, &[&str]); 11] = [
        ("/frames/1/frame/x", 3.into(), &["frames[1] (\"hero 10\")", "3x1 sheet"]),
        ("/frames/1/frame/y", (-1).into(), &["frames[1]", "at 0, -1"]),
        ("/frames/1/rotated", true.into(), &["frames[1]", "rotation"]),
        ("/frames/1/duration", "long".into(), &["line "]),
        ("/frames/1/frame/w", 2.into(), &["frames[1]", "differ in size"]),
        ("/frames/2/filename", "hero 12".into(), &["skip a number", "Ignore Empty"]),
        ("/meta/slices/0/name", "n".repeat(300).into(), &["nnn...", "shorten"]),
        ("/meta/image", "lost.png".into(), &["meta.image", "lost.png"]),
        ("/meta/size/w", 4.into(), &["meta.size", "4x1"]),
        ("/meta/frameTags/0/to", 3.into(), &["\"swing\"", "1 to 4 of 3"]),
        ("/meta/slices/0/keys/0/bounds/x", 9000.into(), &["frames.2.points.hand"]),
    ];
    for (place, value, words) in faults {
        let mut export = export();
        *export.pointer_mut(place).unwrap() = value;
        let words = [words, &["hero.json"]].concat();
        assert_refused(read(&format!("{export:#}"), SpriteSetBuilder::import), &words);
    }
}
