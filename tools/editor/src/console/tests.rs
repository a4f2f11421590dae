use crate::{harness::Harness, tests::exposure};
use bunraku::prelude::*;

fn console() -> Harness {
    let mut app = App::new();
    app.add_command("summon", "summon N", |game, words| {
        let count: usize = words.join("").parse().map_err(|_| Error::other("give a count"))?;
        (0..count).for_each(|_| _ = game.world.spawn((7_u8,)));
        Ok(format!("{count} came"))
    });
    let mut h = Harness::new(app);
    h.key(Button::F1);
    h.click("Console");
    h
}

fn say(h: &mut Harness, line: &str) {
    h.type_text(line);
    h.key(Button::Enter);
}

#[test]
fn it_sets_values_and_runs_the_games_commands() {
    let mut h = console();
    for (line, wanted) in [
        ("post.exposure 1.5", 1.5),
        (" post.exposure=-2 ", -2.0),
        ("post.exposure = \"3\"", 3.0),
        ("reset post.exposure", 0.0),
    ] {
        say(&mut h, line);
        assert_eq!(exposure(&mut h), wanted, "{line}");
    }
    for (line, answer) in [
        ("summon 3", "3 came"),
        ("summon", "give a count"),
        ("sumon 3", "did you mean \"summon\""),
        ("help", "summon N"),
        ("sun", "sun.color = "),
        ("post.exposur 1", "did you mean \"post.exposure\""),
        ("bloom 1", "did you mean \"post.bloom\""),
        ("post.tone_curve filmik", "did you mean \"filmic\""),
        ("post.exposure 99", "from -16 to 16"),
        ("sky.file nowhere.hdr", "no such file"),
        ("speed NaN", "from 0 to 16"),
        ("restart", "cannot restart"),
    ] {
        assert!(!h.shows(answer), "{answer}");
        say(&mut h, line);
        assert!(h.shows(answer), "{line}: {:?}", h.texts());
    }
    assert_eq!(h.game().world.query::<&u8>().iter().count(), 3);
}

#[test]
fn a_garbled_line_runs_or_is_refused_and_changes_nothing() {
    let lines =
        ["post.exposure = \"1.5\"", "sun.color 1,0.5,0", "reset sun.color", "speed 0.25", "sun"];
    let strays = ["", " ", "\t", "=", "\"", ".", ",", "é", "\u{a0}", "-", "nan", "1e40"];
    let (mut h, mut random, mut refused) = (console(), bunraku::Random::new(1), 0);
    let values =
        |game: &mut Context| Vec::from_iter(game.settings.list().into_iter().map(|it| it.value));
    for _ in 0..300 {
        let mut letters =
            Vec::from_iter(lines[random.below(lines.len())].chars().map(String::from));
        for _ in 0..=random.below(2) {
            let at = random.below(letters.len());
            letters[at] = strays[random.below(strays.len())].into();
        }
        let (line, before) = (letters.concat(), values(h.game()));
        if super::commands::run(&line, h.game()).is_err() {
            assert_eq!(values(h.game()), before, "{line:?}");
            refused += 1;
        }
    }
    assert!((1..300).contains(&refused), "{refused}");
}

#[test]
fn tab_completes_and_the_arrows_recall() {
    let mut h = console();
    for (typed, completed) in
        [("pos", "post."), ("t", "post.tone_curve "), ("f", "post.tone_curve filmic")]
    {
        h.type_text(typed);
        h.key(Button::Tab);
        assert_eq!(h.value("Command"), completed);
    }
    h.key(Button::Enter);
    h.type_text("exposu");
    h.click("post.exposure");
    say(&mut h, "4");
    assert_eq!(exposure(&mut h), 4.0);

    h.type_text("half");
    let (first, second) = ("post.tone_curve filmic", "post.exposure 4");
    let (up, down) = (Button::Up, Button::Down);
    for (key, line) in [(up, second), (up, first), (up, first), (down, second), (down, "half")] {
        h.key(key);
        assert_eq!(h.value("Command"), line);
    }
}
