//! Compressed clips of real models. `bench clips` measures them against `f64`.

use crate::packs::pack;
use crate::posing::posed_by;
use bunraku_anim::{Clip, Compression, SkinningMethod};
use bunraku_assets::Model;

#[test]
fn the_library_is_a_tenth_of_its_size_and_no_vertex_strays() {
    let name = "the_library_is_a_tenth_of_its_size_and_no_vertex_strays";
    let Some(pack) = pack(name) else { return };
    let file = "humanoids/universal-animation-library/AnimationLibrary_Godot_Standard.gltf";
    let exact = Model::load(pack.join(file)).unwrap();
    let small = exact.clone().with_compressed_clips(Compression::default());
    let samples: usize = exact.clips().iter().map(|clip| clip.key_times().len()).sum();
    let bytes: usize = small.clips().iter().map(Clip::size_in_bytes).sum();
    assert!(10 * bytes <= 53 * samples * 40, "{bytes} bytes for {samples} samples");

    for (index, clip) in exact.clips().iter().enumerate() {
        let method = [SkinningMethod::Linear, SkinningMethod::DualQuaternion][index % 2];
        let moment = Some((index, 0.37 * clip.duration()));
        let [a, b] = [&exact, &small].map(|model| posed_by(model, moment, method).concat());
        let error = a.iter().zip(b).map(|(a, b)| a.distance(b)).fold(0.0, f32::max);
        assert!(error <= 1e-4, "{}: {error}", clip.name());
    }
}
