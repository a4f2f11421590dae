use super::{bodies, folder, joint, solid};
use crate::{Age, Appearance, Detail, Hair, authored::pack};
use bunraku::{
    ModelInstance, Random,
    anim::{Aabb, ModelPose, SkinningMethod},
    math::{DVec3, Vec3},
};

/// The lines of a file of the pack that start with a number, or else with `key`.
fn numbers(file: &str, key: Option<&str>) -> Vec<Vec<f64>> {
    let text = std::fs::read_to_string(folder().unwrap().join(file)).unwrap();
    let lines = text.lines().filter_map(|line| line.strip_prefix(key.unwrap_or("")));
    let lines = lines.filter(|line| !line.starts_with('#') && !line.is_empty());
    lines.map(|line| line.split_whitespace().map(|it| it.parse().unwrap()).collect()).collect()
}

#[test]
fn a_bigger_girl_is_the_sum_of_the_girls_targets() {
    let Some(bodies) = bodies("a_bigger_girl_is_the_sum_of_the_girls_targets") else { return };
    let base = numbers("3dobjs/base.obj", Some("v "));
    let mut expected: Vec<_> = base.iter().map(|it| DVec3::from_slice(it) * 0.1).collect();
    let targets = [
        ("african-female-child", 0.25),
        ("asian-female-child", 0.75),
        ("universal-female-child-averagemuscle-maxweight", 0.4),
        ("universal-female-child-minmuscle-maxweight", 0.4),
        ("universal-female-child-minmuscle-averageweight", 0.1),
    ];
    for (name, weight) in targets {
        for line in numbers(&format!("targets/macrodetails/{name}.target"), None) {
            expected[line[0] as usize] += DVec3::from_slice(&line[1..]) * 0.1 * weight;
        }
    }
    let expected: Vec<_> = expected.iter().map(|it| it.as_vec3()).collect();
    let (height, features) = (pack::height(&expected), [1.0, 3.0, 0.0]);
    let look =
        Appearance { sex: 0.0, build: 0.9, muscle: 0.25, height, features, ..Appearance::child() };
    let shape = bodies.wardrobe.pack.shape(&look);
    assert!(shape.iter().zip(&expected).all(|(a, b)| a.distance(*b) < 1e-5));
}

#[test]
fn any_shape_has_its_height_and_a_rig_of_its_own() {
    let Some(bodies) = bodies("any_shape_has_its_height_and_a_rig_of_its_own") else { return };
    let mut random = Random::new(5);
    for age in [Age::Adult, Age::Child, Age::Adult, Age::Child] {
        let [sex, build, muscle] = [0; 3].map(|_| random.between(0.0..1.0));
        let height = random.between(*age.heights().start()..*age.heights().end());
        let look =
            Appearance { age, sex, build, muscle, height, hair: Hair::Bald, ..Appearance::man() };
        let body = bodies.build(&look, Detail::Base).unwrap();
        let (model, bounds) = (body.model(), solid(&body).bounds());
        assert!(bounds.min.y.abs() < 1e-6 && (bounds.max.y - height).abs() < 1e-4, "{look:?}");
        assert_eq!(model.skeleton().joint_count(), 163);
        assert_eq!(model.skinning_method(), SkinningMethod::DualQuaternion);
        assert!(solid(&body).influences().unwrap().max_per_vertex() > 8);

        let (knee, ankle) = (joint(&body, "lowerleg01.L"), joint(&body, "foot.L"));
        assert!((0.24..0.31).contains(&(knee.y / height)), "{look:?}");
        assert!(joint(&body, "lowerleg01.R").abs_diff_eq(knee * Vec3::new(-1.0, 1.0, 1.0), 1e-3));
        let shin = model.skeleton().find("lowerleg02.L").unwrap();
        let shin = ModelPose::rest(model.skeleton()).joints()[shin];
        let toward = shin.inverse().transform_point3(ankle).normalize();
        assert!(toward.abs_diff_eq(Vec3::Y, 1e-3));
        let at_rest = super::posed(&body, &[]).posed_vertices();
        assert!(
            at_rest[0].iter().zip(solid(&body).positions()).all(|(a, b)| a.distance(*b) < 1e-4)
        );
    }
}

#[test]
fn each_build_has_a_clearly_deeper_waist_than_the_last() {
    let Some(bodies) = bodies("each_build_has_a_clearly_deeper_waist_than_the_last") else {
        return;
    };
    let pack = &bodies.wardrobe.pack;
    let is_waist = |it: &Vec3| (it.y - pack.landmarks.waist.y).abs() < 0.02 && it.x.abs() < 0.25;
    for look in [Appearance::woman(), Appearance::man()] {
        let areas = [Appearance::SLIM, Appearance::REGULAR, Appearance::BIGGER].map(|build| {
            let shape = pack.shape(&Appearance { build, ..look });
            let waist = pack.on_skin.positions.iter().zip(shape).filter(|it| is_waist(it.0));
            let size = Aabb::from_points(waist.map(|it| it.1)).size();
            size.x * size.z
        });
        assert!(areas[1] > 1.1 * areas[0] && areas[2] > 1.3 * areas[1], "{areas:?}");
    }
}

#[test]
fn a_raised_arm_bulges_no_more_than_with_linear_skinning() {
    let Some(bodies) = bodies("a_raised_arm_bulges_no_more_than_with_linear_skinning") else {
        return;
    };
    let body = bodies.build(&Appearance::man(), Detail::Base).unwrap();
    let shoulder = joint(&body, "upperarm01.L");
    let width = |instance: &mut ModelInstance| {
        instance.resolve();
        let points = instance.posed_vertices().swap_remove(0).into_iter();
        Aabb::from_points(points.filter(|it| (it.y - shoulder.y + 0.02).abs() < 0.02)).size().x
    };
    let mut raised = super::posed(&body, &[("upperarm01.", [0.0, 0.0, 120.0])]);
    let mended = width(&mut raised);
    raised.pose_mut().morph_weights_mut().fill(0.0);
    let bulging = width(&mut raised);
    let linear = width(&mut raised.with_skinning(SkinningMethod::Linear));
    assert!(mended < linear + 0.02 && bulging > linear + 0.04, "{mended}, {bulging}, {linear}");
}

#[test]
#[ignore = "slow"]
fn each_detail_has_more_triangles_on_the_same_form() {
    let Some(bodies) = bodies("each_detail_has_more_triangles_on_the_same_form") else { return };
    let built = [Detail::Base, Detail::Fine, Detail::Finest];
    let built = built.map(|detail| bodies.build(&Appearance::man(), detail).unwrap());
    for pair in built.windows(2) {
        let [coarse, fine] = [&pair[0], &pair[1]].map(solid);
        assert!(fine.triangles().len() > 2 * coarse.triangles().len());
        assert!(fine.bounds().size().abs_diff_eq(coarse.bounds().size(), 0.005));
    }
}

#[test]
fn numbers_out_of_range_are_refused_by_name() {
    let faults = [
        (Appearance { height: 1.2, ..Appearance::man() }, "height"),
        (Appearance { height: 1.9, ..Appearance::child() }, "height"),
        (Appearance { build: f32::NAN, ..Appearance::man() }, "build"),
        (Appearance { features: [0.0; 3], ..Appearance::man() }, "features"),
        (Appearance { top_color: Vec3::NEG_X, ..Appearance::man() }, "top_color"),
    ];
    for (look, name) in faults {
        assert!(look.check().unwrap_err().to_string().contains(name));
    }
}
