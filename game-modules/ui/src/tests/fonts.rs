use crate::Font;

#[test]
fn a_damaged_font_is_refused_with_its_name_and_the_cause() {
    let good = dejavu::sans::extra_light();
    let changed = |change: fn(&mut Vec<u8>)| {
        let mut bytes = good.to_vec();
        change(&mut bytes);
        bytes
    };
    let rename_cmap = |bytes: &mut Vec<u8>| {
        let at = bytes.windows(4).position(|tag| tag == b"cmap").unwrap();
        bytes[at + 3] = b'q';
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("title.ttf");
    let message = || Font::load(&path).unwrap_err().to_string();
    assert!(message().contains("title.ttf: no such file"));
    for (bytes, wanted) in [
        (Vec::new(), "not a TrueType or OpenType font"),
        (b"<html>404</html>".to_vec(), "not a TrueType or OpenType font"),
        (b"version https://git-lfs.github.com/spec/v1".to_vec(), "Git LFS pointer"),
        (b"wOF2 and so on".to_vec(), "convert it"),
        (changed(|bytes| bytes.truncate(100_000)), "cut off at byte 100000"),
        (changed(|bytes| bytes[100_000] ^= 1), "fails its checksum"),
        (changed(rename_cmap), "no table `cmap`"),
    ] {
        std::fs::write(&path, bytes).unwrap();
        assert!(message().contains("title.ttf") && message().contains(wanted), "{}", message());
    }
    std::fs::write(&path, good).unwrap();
    Font::load(&path).unwrap();
}
