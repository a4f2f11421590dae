//! A made-up pack is fetched from folders and from a loopback server. Nothing leaves this machine.

mod server;

use crate::{
    choose,
    install::install,
    list,
    pack::{Pack, sha256},
    source::{Patience, Source},
};
use bunraku::{Result, assets::write_file};
use server::{Reply, Server};
use std::{fs, io::Write, path::Path, thread, time::Duration};
use tempfile::tempdir;

const SMALL: &str = "/toys/top/abc.txt";
const LARGE: &str = "/toys/top/deep/caf%C3%A9%20noir%231.bin";
const PATIENCE: Patience =
    Patience { attempts: 3, pause: Duration::from_millis(1), silence: Duration::from_secs(20) };

fn large() -> Vec<u8> {
    (0..200_000u32).map(|index| (index % 251) as u8).collect()
}

/// The first checksum is the one that the SHA-256 standard gives for "abc".
fn pack() -> Pack {
    let text = format!(
        r#"
        name = "top"
        about = "A toy"
        folder = "toys/top"
        licence = "CC0-1.0"
        credit = "Bunraku"
        [[origins]]
        repository = "owner/toys"
        commit = "c0ffee"
        prefix = "data/"
        files = [
            {{ path = "abc.txt", bytes = 3, upstream = "ABC", sha256 = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" }},
            {{ path = "deep/café noir#1.bin", bytes = 200000, sha256 = "{}" }},
        ]"#,
        sha256(&large())
    );
    toml::from_str(&text).unwrap()
}

fn honest(path: &str) -> Reply {
    match path {
        SMALL => Reply::Whole(b"abc".to_vec()),
        LARGE => Reply::Whole(large()),
        _ => Reply::Status(404),
    }
}

fn fetch(root: &Path, from: &str) -> Result<usize> {
    install(&pack(), root, &Source::new(Some(from), PATIENCE)?, &mut |_, _| {})
}

fn assert_whole(root: &Path) {
    assert_eq!(fs::read(root.join("toys/top/abc.txt")).unwrap(), b"abc");
    assert!(fs::read(root.join("toys/top/deep/café noir#1.bin")).unwrap() == large());
    assert_eq!(state(root), "installed");
}

fn state(root: &Path) -> String {
    let packs: serde_json::Value = serde_json::from_str(&list::json(&[pack()], root)).unwrap();
    packs[0]["state"].as_str().unwrap().to_owned()
}

#[track_caller]
fn assert_says<T>(result: Result<T>, words: &[&str]) -> String {
    let message = result.err().expect("an error").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} are not in: {message}");
    message
}

#[test]
fn a_pack_arrives_with_progress_and_is_not_fetched_twice() {
    let (root, server) = (tempdir().unwrap(), Server::start(|path, _| honest(path)));
    assert_eq!(state(root.path()), "missing");
    let source = Source::new(Some(&format!("{}/", server.address)), PATIENCE).unwrap();
    let mut counts = Vec::new();
    let fetched = install(&pack(), root.path(), &source, &mut |done, due| counts.push((done, due)));
    assert_eq!(fetched.unwrap(), 2);
    assert_whole(root.path());
    assert!(counts.is_sorted() && counts.iter().any(|&(done, _)| (4..200_000).contains(&done)));
    assert_eq!(counts.last(), Some(&(200_003, 200_003)));

    assert_eq!(fetch(root.path(), &server.address).unwrap(), 0);
    assert_eq!(server.requests(), [SMALL, LARGE]);
}

#[test]
fn passing_faults_are_retried_and_lasting_ones_leave_no_pack() {
    type Fault = fn() -> Reply;
    let faults: [(Fault, &str); 7] = [
        (|| Reply::Status(503), "status 503"),
        (|| Reply::Status(429), "status 429"),
        (|| Reply::Cut(large()), "broke off"),
        (|| Reply::Whole(vec![7; 200_000]), "has the SHA-256"),
        (|| Reply::Whole(b"<html>Sign in</html>".to_vec()), "ends after 20 of its 200000"),
        (|| Reply::Whole(b"version https://git-lfs".to_vec()), "Git LFS pointer"),
        (|| Reply::Endless, "longer than its 200000 bytes"),
    ];
    for (fault, words) in faults {
        // Five faults outlast one fetch's three attempts, and not the next one's.
        let server = Server::start(move |path, earlier| match (path, earlier) {
            (LARGE, ..5) => fault(),
            _ => honest(path),
        });
        let root = tempdir().unwrap();
        assert_says(fetch(root.path(), &server.address), &[LARGE, words, "--from"]);
        assert!(!root.path().join("toys/top").exists(), "{words}");
        assert_eq!(state(root.path()), "missing");

        fetch(root.path(), &server.address).unwrap();
        assert_whole(root.path());
        assert_eq!(server.requests(), [SMALL, LARGE, LARGE, LARGE, LARGE, LARGE, LARGE]);
    }
}

#[test]
fn a_silent_server_is_given_up_on() {
    let server = Server::start(|_, _| Reply::Stalled(b"abc".to_vec()));
    let patience = Patience { silence: Duration::from_millis(100), ..PATIENCE };
    let (root, source) =
        (tempdir().unwrap(), Source::new(Some(&server.address), patience).unwrap());
    assert_says(install(&pack(), root.path(), &source, &mut |_, _| {}), &[SMALL, "timeout"]);
}

#[test]
fn a_missing_file_is_not_retried_and_a_password_is_not_shown() {
    let (root, server) = (tempdir().unwrap(), Server::start(|_, _| Reply::Status(404)));
    let address = server.address.replace("://", "://me:secret@");
    let message = assert_says(fetch(root.path(), &address), &[&server.address, "status 404"]);
    assert!(!message.contains("secret"));
    let refused = Source::new(Some("ftp://me:top/secret@127.0.0.1/packs"), PATIENCE);
    assert_says(refused, &["--from ftp://127.0.0.1/packs:"]);
    assert_eq!(server.requests(), [SMALL]);
}

#[test]
fn a_mirror_may_redirect() {
    let server = Server::start(|path, _| match path.strip_prefix("/old") {
        Some(moved) => Reply::Moved(moved.to_owned()),
        None => honest(path),
    });
    let root = tempdir().unwrap();
    fetch(root.path(), &format!("{}/old", server.address)).unwrap();
    assert_whole(root.path());
}

#[test]
fn a_damaged_pack_gets_only_what_it_lacks() {
    let (root, server) = (tempdir().unwrap(), Server::start(|path, _| honest(path)));
    let folder = root.path().join("toys/top");
    write_file(&folder.join("deep/café noir#1.bin"), &large()).unwrap();
    write_file(&folder.join("abc.txt"), b"abd").unwrap();
    write_file(&folder.join("mine.txt"), b"mine").unwrap();
    assert_eq!(state(root.path()), "damaged");
    let listing = list::text(&[pack()], root.path());
    assert!(listing.contains("changed: 1 of 2") && listing.contains("CC0-1.0, by Bunraku"));

    assert_eq!(fetch(root.path(), &server.address).unwrap(), 1);
    assert_whole(root.path());
    assert_eq!(server.requests(), [SMALL]);
    assert_eq!(fs::read(folder.join("mine.txt")).unwrap(), b"mine");
}

#[test]
fn fetches_at_once_take_turns() {
    let (root, server) = (tempdir().unwrap(), Server::start(|path, _| honest(path)));
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| fetch(root.path(), &server.address).unwrap());
        }
    });
    assert_whole(root.path());
    assert_eq!(server.requests(), [SMALL, LARGE]);
}

#[test]
fn a_folder_serves_as_a_mirror() {
    let (root, mirror) = (tempdir().unwrap(), tempdir().unwrap());
    let from = mirror.path().to_str().unwrap();
    write_file(&mirror.path().join("toys/top/abc.txt"), b"abc").unwrap();
    assert_says(fetch(root.path(), from), &["café noir#1.bin", "cannot be read", "--from"]);
    write_file(&mirror.path().join("toys/top/deep/café noir#1.bin"), &large()).unwrap();
    fetch(root.path(), from).unwrap();
    assert_whole(root.path());
}

#[test]
fn wrong_names_mirrors_and_folders_are_refused() {
    let packs = Pack::built_in().unwrap();
    assert_says(choose(&packs, &[]), &["makehuman", "--all"]);
    assert_says(choose(&packs, &["fox".into(), "wolf".into()]), &["\"wolf\"", "makehuman"]);
    assert_eq!(choose(&packs, &["MakeHuman".into()]).unwrap()[0].name, "makehuman");
    for from in ["no/such/folder", "ftp://127.0.0.1/a", "http://", "http://127.0.0.1/a?b"] {
        assert_says(Source::new(Some(from), PATIENCE), &[from, "give a folder"]);
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    assert_says(fetch(file.path(), "."), &["cannot be written", "BUNRAKU_ASSETS"]);
}

#[test]
fn without_a_mirror_files_come_from_their_commit() {
    let Ok(Source::Web(web)) = Source::new(None, PATIENCE) else { panic!("not the web") };
    let pack = pack();
    let addresses: Vec<_> =
        pack.files().map(|(origin, it)| web.address(&pack, origin, it)).collect();
    let commit = "https://raw.githubusercontent.com/owner/toys/c0ffee";
    assert_eq!(addresses[0], format!("{commit}/ABC"));
    assert_eq!(addresses[1], format!("{commit}/data/deep/caf%C3%A9%20noir%231.bin"));
}

#[test]
fn the_real_packs_match_their_checksums() {
    let Some(packs) = std::env::var("BUNRAKU_ASSETS").ok().filter(|it| !it.is_empty()) else {
        // Written past the harness, which would hide it.
        let test = thread::current().name().unwrap_or_default().to_owned();
        return writeln!(std::io::stderr(), "skipped (needs asset pack): {test}").unwrap();
    };
    let (root, source) = (tempdir().unwrap(), Source::new(Some(&packs), PATIENCE).unwrap());
    for pack in Pack::built_in().unwrap() {
        let fetched = install(&pack, root.path(), &source, &mut |_, _| {}).unwrap();
        assert_eq!(fetched, pack.files().count());
        assert!(pack.lacking(root.path()).is_empty());
    }
}
