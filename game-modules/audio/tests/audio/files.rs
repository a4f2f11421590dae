//! Files that are whole, and files that are not.

use crate::studio::*;
use bunraku::Random;
use bunraku_audio::{Sound, Speaker};

/// Half a second at 22,050 Hz: 440 Hz at 0.5 on the left, and 660 Hz at 0.25 on the right.
const OGG: &[u8] = include_bytes!("tone.ogg");

fn load(bytes: &[u8]) -> bunraku::Result<Sound> {
    let file = tempfile::Builder::new().prefix("clang").tempfile().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Sound::load(&file).wait()
}

/// Mono, with the format 1 for integers or 3 for floats.
fn wav(format: u16, bits: u16, rate: u32, data: &[u8]) -> Vec<u8> {
    let words = |values: [u16; 2]| values.map(u16::to_le_bytes).concat();
    let size = data.len() as u32;
    let parts: [&[u8]; 11] = [
        b"RIFF",
        &(size + 36).to_le_bytes(),
        b"WAVEfmt ",
        &16u32.to_le_bytes(),
        &words([format, 1]),
        &rate.to_le_bytes(),
        &(rate * u32::from(bits / 8)).to_le_bytes(),
        &words([bits / 8, bits]),
        b"data",
        &size.to_le_bytes(),
        data,
    ];
    parts.concat()
}

#[test]
fn an_ogg_file_keeps_its_length_pitch_and_sides() {
    let mut studio = Studio::new();
    let sound = Sound::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/audio/tone.ogg"));
    studio.mixer().play(Speaker::once(&sound));
    let heard = studio.settled();
    let ([left, leak], [other_leak, right]) = (strength(&heard, 440.0), strength(&heard, 660.0));
    assert!((left - 5.0).abs() < 0.2 && (right - 2.5).abs() < 0.1, "{left} {right}");
    assert!(leak < 0.1 && other_leak < 0.1);
    assert_eq!(sound.duration(), Some(0.5));
}

#[test]
fn wav_files_of_each_depth_give_their_values() {
    let samples: [(u16, &[u8]); 4] =
        [(1, &[160]), (1, &[0, 32]), (1, &[0, 0, 32]), (3, &0.25f32.to_le_bytes())];
    for (format, sample) in samples {
        let sound = load(&wav(format, 8 * sample.len() as u16, 8000, &sample.repeat(800))).unwrap();
        let mut studio = Studio::new();
        studio.mixer().play(Speaker::once(&sound));
        assert_eq!((sound.duration(), studio.record(0.1).frames()[2000]), (Some(0.1), [0.25; 2]));
    }
}

#[test]
fn a_capture_is_saved_and_read_back() {
    let (mut studio, folder) = (Studio::new(), tempfile::tempdir().unwrap());
    studio.mixer().play_at(Speaker::once(&tone(500.0, 0.1)), bunraku::math::Vec3::X);
    let first = studio.record(0.2);
    first.save_wav(folder.path().join("take.wav")).unwrap();
    studio.mixer().play(Speaker::once(&Sound::load(folder.path().join("take.wav"))));
    let second = studio.record(0.2);
    let pairs = first.frames().as_flattened().iter().zip(second.frames().as_flattened());
    assert!(first.loudness()[1] > 0.05 && pairs.into_iter().all(|(a, b)| (a - b).abs() < 1e-4));
}

#[test]
fn faulty_files_are_named_with_their_fault() {
    let whole = wav(1, 16, 8000, &[0; 200]);
    let pages: Vec<_> = (0..OGG.len()).filter(|at| OGG[*at..].starts_with(b"OggS")).collect();
    let mut flipped = OGG.to_vec();
    flipped[OGG.len() - 9] ^= 1;
    let cases: [(&[u8], &str); 12] = [
        (b"version https://git-lfs.github.com/spec/v1", "Git LFS pointer"),
        (b"", "it is empty"),
        (b"ID3 some song", "neither WAV nor Ogg"),
        (&whole[..100], "cut short at byte 100"),
        (&wav(1, 16, 8000, &[]), "no samples"),
        (&wav(1, 16, 0, &[0; 8]), "sample rate is 0"),
        (&wav(85, 16, 8000, &[0; 8]), "cannot be decoded"),
        (&wav(3, 32, 8000, &f32::NAN.to_le_bytes()), "sample 0"),
        (&OGG[..pages[2]], "cut short"),
        (&[&OGG[..pages[1]], &OGG[pages[2]..]].concat(), "page is missing"),
        (&flipped, "is damaged"),
        (&OGG.repeat(2), "several streams"),
    ];
    for (bytes, words) in cases {
        let message = load(bytes).unwrap_err().to_string();
        assert!(message.contains("clang") && message.contains(words), "{message}");
    }
    let folder = tempfile::tempdir().unwrap();
    assert!(Sound::load(folder.path()).wait().unwrap_err().to_string().contains("regular file"));

    let mut studio = Studio::new();
    let missing = Sound::load(folder.path().join("missing.ogg"));
    let source = studio.world().spawn((Speaker::looping(&missing),));
    assert_eq!(studio.settled().loudness(), [0.0; 2]);
    assert!(!studio.get::<Speaker>(source).is_playing());
    assert!(missing.wait().unwrap_err().to_string().contains("missing.ogg: no such file"));
}

#[test]
fn no_cut_is_read_in_silence_and_no_changed_byte_upsets_the_decoder() {
    let (whole, mut random) = (wav(1, 16, 8000, &[1; 200]), Random::new(1));
    for file in [OGG, &whole].repeat(60) {
        assert!(load(&file[..random.below(file.len())]).is_err());
    }
    for (at, value) in (0..44).flat_map(|at| [0, 3, 255].map(|value| (at, value))) {
        let mut changed = whole.clone();
        changed[at] = value;
        if let Err(error) = load(&changed) {
            assert!(!error.to_string().contains("the decoder failed"), "byte {at} as {value}");
        }
    }
}

#[test]
fn generated_sounds_are_checked() {
    let faults = [
        Sound::from_samples(48_000, []),
        Sound::from_samples(0, [0.0]),
        Sound::from_frames(48_000, [[0.0, f32::INFINITY]]),
        Sound::from_fn(f32::NAN, |_| 0.0),
        Sound::from_fn(1e9, |_| 0.0),
    ];
    for fault in faults {
        assert!(fault.unwrap_err().to_string().starts_with("a generated sound: "));
    }
}
