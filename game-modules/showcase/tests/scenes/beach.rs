//! The scene `beach`, in the authored body where its pack is present.

use bunraku::prelude::*;
use bunraku_people::{Person, Posture, Side};

#[test]
fn every_player_meets_the_ball_with_both_hands_and_it_clears_the_net() {
    let scenes = bunraku_showcase::scenes();
    let mut app = scenes.iter().find(|scene| scene.name() == "beach").unwrap().app(0).unwrap();
    let ball = |app: &App| {
        let mut models = app.context.world.query::<(&ModelInstance, &Transform)>();
        models.iter().find(|it| it.0.model().name() == "ball").unwrap().1.translation
    };
    let (mut players, mut lowest_over_net) = (Vec::new(), f32::MAX);
    for tick in 0..6 * 84 {
        app.advance_to_tick(tick).unwrap();
        // Those who are far away skip frames, so the ones before a touch matter too.
        if (tick + 3) % 84 <= 3 {
            app.update_frame().unwrap();
        }
        if tick % 84 == 0 {
            let ball = ball(&app);
            let touches = |person: &Person| {
                let gap = |side| person.hand_position(side).unwrap().distance(ball) - 0.105;
                *person.posture() == Posture::Volleyball
                    && Side::BOTH.map(gap).iter().all(|gap| (0.0..0.06).contains(gap))
            };
            let people = app.context.world.query_mut::<(Entity, &Person)>().into_iter();
            assert_eq!(people.len(), 26);
            players.extend(people.filter(|it| touches(it.1)).map(|it| it.0));
        } else if (ball(&app).x + 4.4).abs() < 0.15 {
            lowest_over_net = lowest_over_net.min(ball(&app).y);
        }
    }
    players.sort();
    players.dedup();
    assert_eq!(players.len(), 6, "{players:?}");
    assert!((2.8..6.0).contains(&lowest_over_net), "{lowest_over_net}");
    check_that_the_sands_normal_agrees_with_its_heights(&app);
}

fn check_that_the_sands_normal_agrees_with_its_heights(app: &App) {
    let sand = |point: Vec3| app.context.ground.below(point).unwrap();
    for point in (0..60).map(|it| Vec3::new(7.3 * (it % 9) as f32 - 30.0, 9.0, it as f32 - 20.0)) {
        let fall = |way: Vec3| sand(point - 0.05 * way).height - sand(point + 0.05 * way).height;
        let normal = Vec3::new(fall(Vec3::X), 0.1, fall(Vec3::Z)).normalize();
        assert!(sand(point).normal.abs_diff_eq(normal, 1e-3), "{point}");
    }
}
