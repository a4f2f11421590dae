//! Names onto the standard humanoid.

use super::body::{Body, PLAIN};
use bunraku_anim::humanoid::{Bone, Finger, Humanoid, Scheme, Segment, Side};
use bunraku_anim::retarget::{RetargetError, Rig};
use bunraku_anim::{Skeleton, SkeletonBuilder, Transform};

/// From chains such as `hips>spine`, each of which may start at a joint of an earlier one.
fn skeleton(chains: &[&str]) -> Skeleton {
    let (mut builder, mut names) = (SkeletonBuilder::new(), Vec::new());
    for chain in chains {
        let mut parent = None;
        for name in chain.split('>') {
            let known = names.iter().position(|it| *it == name).filter(|_| parent.is_none());
            parent = known.or_else(|| {
                names.push(name);
                Some(builder.joint(name, parent, Transform::IDENTITY))
            });
        }
    }
    builder.build().unwrap()
}

#[test]
fn prefixes_case_and_punctuation_do_not_matter() {
    let expected = Humanoid::detect(&PLAIN.skeleton());
    assert_eq!(expected.scheme(), Some("mixamo"));
    assert_eq!(expected.unmapped().collect::<Vec<_>>(), [0]);
    let little = expected.joint(Bone::Finger(Side::Right, Finger::Little, Segment::Second));
    assert_eq!(little, PLAIN.skeleton().find("RightHandPinky2"));
    for prefix in ["mixamorig:", "mixamorig7:", "MIXAMORIG_", "Armature|Character1_", "勇者."] {
        assert_eq!(Humanoid::detect(&Body { prefix, ..PLAIN }.skeleton()), expected, "{prefix}");
    }
}

#[test]
fn each_family_is_told_from_the_others() {
    let families = [
        ("kaykit", "root>hips>spine>chest>upperarm.l>lowerarm.l>wrist.l>hand.l", "lowerarm.l"),
        ("figure", "root>hips>spine>chest>shoulder.l>upper_arm.l>forearm.l", "forearm.l"),
        ("unreal", "Root>pelvis>spine_01>clavicle_l>upperarm_l>lowerarm_l", "lowerarm_l"),
        ("rigify", "DEF-spine>DEF-spine.001>DEF-upper_arm.L>DEF-forearm.L", "DEF-forearm.L"),
        ("makehuman", "root>spine05>upperarm01.L>upperarm02.L>lowerarm01.L", "lowerarm01.L"),
        ("cmu", "Hips>LowerBack>Spine>Spine1>LeftArm>LeftForeArm>LThumb", "LeftForeArm"),
        ("daz", "hip>abdomen>chest>lCollar>lShldr>lForeArm", "lForeArm"),
    ];
    for (scheme, chain, forearm) in families {
        let skeleton = skeleton(&[chain]);
        let humanoid = Humanoid::detect(&skeleton);
        assert_eq!(humanoid.scheme(), Some(scheme));
        assert_eq!(humanoid.joint(Bone::LowerArm(Side::Left)), skeleton.find(forearm), "{scheme}");
    }
}

#[test]
fn a_creature_without_arms_says_so() {
    let legs = ["Hips>LeftUpLeg>LeftLeg>LeftFoot", "Hips>RightUpLeg>RightLeg>RightFoot"];
    let bird = skeleton(&["Hips>Spine>Neck>Head", "Spine>LeftWing", legs[0], legs[1]]);
    let humanoid = Humanoid::detect(&bird);
    assert_eq!(humanoid.unmapped().map(|it| bird.name(it)).collect::<Vec<_>>(), ["LeftWing"]);
    let message = Rig::detect(&bird).unwrap_err().to_string();
    assert!(message.contains("no left_upper_arm, left_lower_arm, left_hand, right_upper_arm"));

    let wolf = skeleton(&["Body>Back>Torso>Neck>Head"]);
    assert_eq!(Humanoid::detect(&wolf).missing().count(), Bone::all().count());
    assert_eq!(Rig::detect(&wolf).unwrap_err(), RetargetError::NoScheme);
}

#[test]
fn twins_and_strays_are_refused_with_the_reason() {
    let rig = skeleton(&["Hips>Spine>Head", "Spine>head", "Hips>LeftUpLeg", "Root>LeftFoot"]);
    let humanoid = Humanoid::detect(&rig);
    let mapped: Vec<_> = humanoid.mapped().map(|(bone, _)| bone.to_string()).collect();
    assert_eq!(mapped, ["hips", "spine", "left_upper_leg"]);
    let reasons = [
        r#"head: several joints match "Head"; rename some"#,
        r#"left_foot: "LeftFoot" is not below "LeftUpLeg""#,
        r#"root: "Root" is not above "Hips""#,
    ];
    assert_eq!(humanoid.refusals(), reasons);
}

#[test]
fn a_users_table_maps_sides_and_fingers() {
    let text = r#"
        version = 1
        name = "french"
        sides = ["G", "D"]
        [bones]
        hips = ["bassin", "hanches"]
        index = "index {n} {side}"
        right_hand = "crochet"
    "#;
    let rig = skeleton(&["Hanches>Crochet>Index_1.D>Index_2.D"]);
    let humanoid = Humanoid::with_scheme(&rig, &Scheme::from_text(text).unwrap());
    let mapped: Vec<_> = humanoid.mapped().map(|(bone, joint)| format!("{bone} {joint}")).collect();
    assert_eq!(mapped, ["hips 0", "right_hand 1", "right_index_1 2", "right_index_2 3"]);
}

#[test]
fn faults_in_a_table_name_the_place_and_the_repair() {
    let table = |bones| format!("version = 1\nname = 'x'\n[bones]\n{bones}");
    let faults = [
        ("version = 2".to_owned(), "write version = 1"),
        ("name = 'x'".to_owned(), "missing field `version`"),
        (table("hips = 3"), "line 4"),
        (table("elbow = 'a'"), "bones.elbow: there is no such bone; use one of root, hips"),
        (table("hand = 'paw'"), "left_hand and right_hand would be one joint"),
        (table("head = 'head.{side}'"), "a blank that head cannot fill"),
        (table("hand = 'a{side}'\nleft_hand = 'b'"), "another entry gives left_hand"),
        (table("head = '..'"), "no letter or digit"),
    ];
    for (text, expected) in faults {
        let message = Scheme::from_text(&text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
