use crate::gltf_file::{assert_mentions, png};
use bunraku_assets::{HdrImage, Image, save_gif, write_file};
use glam::Vec3;
use image::AnimationDecoder;
use std::fs;

#[test]
fn a_png_comes_back_unchanged_and_a_cut_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/folder/a.png");
    let image = Image::new(3, 2, (0..24).collect()).unwrap();
    image.save_png(&path).unwrap();
    assert_eq!(Image::load(&path).unwrap(), image);
    fs::write(&path, &fs::read(&path).unwrap()[..45]).unwrap();
    assert_mentions(Image::load(&path).unwrap_err(), &["a.png", "damaged"]);
    assert_mentions(Image::new(3, 2, vec![0; 23]).unwrap_err(), &["needs 24 bytes"]);
}

#[test]
fn a_radiance_file_gives_linear_light() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sky.hdr");
    let load = |size: &str| {
        let header = format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n{size}\n");
        fs::write(&path, [header.as_bytes(), &[128, 64, 0, 131, 0, 0, 128, 128]].concat()).unwrap();
        HdrImage::load(&path)
    };
    let sky = load("-Y 1 +X 2").unwrap();
    assert_eq!((sky.width(), sky.height()), (2, 1));
    assert_eq!(sky.pixels(), [Vec3::new(4.0, 2.0, 0.0), Vec3::new(0.0, 0.0, 0.5)]);
    assert_mentions(load("-Y 16000 +X 16000").unwrap_err(), &["cannot hold"]);
    assert_mentions(load("-Y 1 +X 99999").unwrap_err(), &["limit"]);
    fs::write(&path, png([0; 4])).unwrap();
    assert_mentions(HdrImage::load(&path).unwrap_err(), &["not an HDR image"]);
}

#[test]
fn a_gif_keeps_its_frames_and_its_length() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gif");
    let frame = |red: u8| Image::new(2, 2, [red, 0, 0, 255].repeat(4)).unwrap();
    save_gif(&path, &[10, 120, 250].map(frame), 1.0 / 30.0).unwrap();
    let file = std::io::Cursor::new(fs::read(&path).unwrap());
    let frames = image::codecs::gif::GifDecoder::new(file).unwrap().into_frames();
    let read = |frame: image::Frame| (frame.buffer().as_raw()[0], frame.delay().numer_denom_ms().0);
    assert_eq!(Vec::from_iter(frames.flatten().map(read)), [(10, 30), (120, 40), (250, 30)]);

    assert_mentions(save_gif(&path, &[], 0.1).unwrap_err(), &["no frames"]);
    let odd = [frame(0), Image::new(1, 1, vec![0; 4]).unwrap()];
    assert_mentions(save_gif(&path, &odd, 0.1).unwrap_err(), &["frame 1"]);
}

#[test]
fn writing_replaces_a_file_and_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.txt");
    write_file(&path, b"a long first text").unwrap();
    write_file(&path, b"second").unwrap();
    assert_mentions(
        write_file(&path.join("below"), b"").unwrap_err(),
        &["below", "cannot be written"],
    );
    assert_mentions(write_file(folder.path(), b"").unwrap_err(), &["cannot be written"]);
    assert_eq!(fs::read(&path).unwrap(), b"second");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
