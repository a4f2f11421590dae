//! What the console can do on the stage.

use super::{hero, stage};
use bunraku::prelude::*;
use bunraku_combat::{Corpse, Foe};
use bunraku_equipment::Outfit;
use bunraku_landscape::Terrain;

fn standing(app: &mut App) -> Vec<Entity> {
    Vec::from_iter(app.context.world.query_mut::<Entity>().with::<&Foe>())
}

fn run(app: &mut App, line: &str, seconds: f64) {
    app.context.run_command(line).unwrap();
    app.advance(seconds).unwrap();
}

#[test]
fn each_does_what_it_says() {
    let app = &mut stage("");
    app.advance(0.1).unwrap();
    run(app, "warp 300 -80", 0.1);
    let place = app.context.world.get::<&Transform>(hero(&app.context)).unwrap().translation;
    let ground = Terrain::of(&app.context).unwrap().height(300.0, -80.0);
    assert!(place.distance(Vec3::new(300.0, ground, -80.0)) < 0.1, "{place}");

    app.context.settings.set("samurai.foes", "6").unwrap();
    app.advance(3.0).unwrap();
    app.context.settings.set("samurai.foes", "3").unwrap();
    app.advance(0.1).unwrap();
    let before = standing(app);
    run(app, "respawn", 3.0);
    let after = standing(app);
    assert!((before.len(), after.len()) == (3, 3) && after.iter().all(|it| !before.contains(it)));

    run(app, "attack slide_cut", 1.5);
    assert_eq!(standing(app).len(), 2);
    run(app, "fell", 0.1);
    assert!(after.iter().all(|foe| app.context.world.satisfies::<&Corpse>(*foe)));

    for is_worn in [true, false] {
        run(app, "wear banner", 0.1);
        let outfit = app.context.single::<Outfit>().unwrap();
        assert_eq!(outfit.loadout().placement("banner").is_some(), is_worn);
    }
    for (line, repair) in [
        ("warp 1 NaN", "give X and Z"),
        ("wear baner", "banner"),
        ("wear", "naginata"),
        ("attack slsh", "slash"),
    ] {
        let message = app.context.run_command(line).unwrap_err().to_string();
        assert!(message.contains(repair), "{line}: {message}");
    }
}
