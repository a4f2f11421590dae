//! The picture shows members where and as the host says they are.

use super::pawn::*;
use bunraku::{anim::ground::HeightField, prelude::*};
use bunraku_crowd::{Focus, Member, Motion, Path, Promoted};
use std::sync::Arc;

#[test]
fn promoting_every_member_of_a_moving_crowd_leaves_the_picture_as_it_is() {
    let [members, characters] = [0.0, 50.0].map(|focus| {
        studio([240, 160], |studio| {
            studio.set("meshes.lod_error=0");
            studio.look(Vec3::new(3.0, 7.0, 9.0), Vec3::new(2.0, 0.0, 0.0));
            let app = &mut studio.headless.app;
            app.context.ground = Arc::new(HeightField(|x: f32, z: f32| 0.3 * x + 0.4 * z.sin()));
            let (entity, _) = muster(app, pawns().tinted(["trunk"]).promoted(|_, _| Ok(())), []);
            let mut pawns = crowd(app, entity);
            let path = pawns
                .add_path(&Path::closed([Vec2::ZERO, Vec2::X * 5.0, Vec2::Y * 4.0]).unwrap())
                .unwrap();
            let [slide, lift] = ["slide", "lift"].map(|name| pawns.clip(name).unwrap());
            let hat = pawns.parts("hat").unwrap();
            let ids = pawns.extend((0..18).map(|index| {
                let (number, way) = (index as f32, Vec2::from_angle(index as f32));
                let member = Member::new(Vec3::new(2.0 - 3.0 * way.x, 0.0, -3.0 * way.y), slide)
                    .with_time(0.03 * number)
                    .with_scale(0.7 + 0.02 * number)
                    .with_tint(Vec3::new(0.1 * number, 1.0, 0.2));
                match index % 3 {
                    0 => member.with_velocity(way * 2.0),
                    1 => member.with_motion(Motion::Path {
                        path,
                        distance: number,
                        side: 0.4,
                        speed: 2.0,
                    }),
                    _ if index % 2 == 1 => member.with_speed(9.0).once(),
                    _ => member.with_yaw(number).with_hidden(hat),
                }
            }));
            drop(pawns);
            for _ in 0..10 {
                run(&mut studio.headless.app, 6);
                studio.headless.draw().unwrap();
            }
            studio.world().spawn((Transform::from_xyz(0.0, 9.0, 0.0), Focus::new(focus)));
            for id in ids.unwrap().into_iter().step_by(2) {
                crowd(&studio.headless.app, entity).change(id, |it| it.play(lift)).unwrap();
            }
            studio.headless.app.advance(7.4 / 60.0).unwrap();
            (studio.capture(), studio.world().query_mut::<&Promoted>().into_iter().count())
        })
    });
    assert_eq!((members.1, characters.1), (0, 18));
    members.0.assert_like(&characters.0, "members against characters");
}
