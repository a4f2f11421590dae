//! Tracy's port and protocol, and recorders that misbehave. All talk is with our own process.

use crate::desk::{Desk, PATIENCE, Process, Run, SMALL};
use std::{
    fs,
    io::{Read, Write},
    net::{Ipv4Addr, TcpListener, TcpStream},
    os::unix::fs::PermissionsExt,
    sync::atomic::{AtomicU16, Ordering},
};

const PROTOCOL: u32 = 76;
const WELCOME: u8 = 1;
const PROTOCOL_MISMATCH: u8 = 2;
/// The welcome message, and what an on-demand client adds to it.
const GREETING_BYTES: usize = 1170 + 16;
const PID_OFFSET: usize = 48;

/// Below the range from which the system hands out ports, so that no other test can be given it.
fn free_port() -> u16 {
    static NEXT: AtomicU16 = AtomicU16::new(20_000);
    let mut ports = std::iter::repeat_with(|| NEXT.fetch_add(1, Ordering::Relaxed)).take(1000);
    ports.find(|port| TcpListener::bind((Ipv4Addr::LOCALHOST, *port)).is_ok()).unwrap()
}

/// A game that has drawn frames, and goes on for long.
fn running(desk: &Desk, port: u16, more: &str) -> Process {
    let mut command = desk.command(&format!("profile {SMALL} --frames 100000 --out out{more}"));
    let mut game = desk.spawn(command.env("TRACY_PORT", port.to_string()));
    desk.wait_until(&mut game, || desk.text("log").contains("frame 1 of"));
    game
}

/// The local addresses of a process's TCP and UDP sockets, as the kernel writes them.
fn addresses(process: u32) -> Vec<String> {
    let files = fs::read_dir(format!("/proc/{process}/fd")).unwrap();
    let open: Vec<_> = files.filter_map(|file| fs::read_link(file.ok()?.path()).ok()).collect();
    let tables = ["tcp", "tcp6", "udp", "udp6"]
        .map(|name| fs::read_to_string(format!("/proc/{process}/net/{name}")).unwrap_or_default());
    let own = |line: &str| {
        let fields: Vec<_> = line.split_whitespace().collect();
        open.contains(&format!("socket:[{}]", fields[9]).into()).then(|| fields[1].to_owned())
    };
    tables.iter().flat_map(|table| table.lines().skip(1)).filter_map(own).collect()
}

fn shake_hands(port: u16, protocol: u32) -> (TcpStream, u8) {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.write_all(&[b"TracyPrf".as_slice(), &protocol.to_le_bytes()].concat()).unwrap();
    let status = read(&mut stream, 1)[0];
    (stream, status)
}

fn read(stream: &mut TcpStream, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    stream.read_exact(&mut bytes).unwrap();
    bytes
}

/// Appends one block of an LZ4 stream to the blocks before it.
fn unpack(block: Vec<u8>, data: &mut Vec<u8>) {
    fn length(nibble: u8, bytes: &mut impl Iterator<Item = u8>) -> usize {
        let (mut length, mut goes_on) = (usize::from(nibble), nibble == 15);
        while goes_on {
            let more = bytes.next().unwrap();
            (length, goes_on) = (length + usize::from(more), more == 255);
        }
        length
    }
    let bytes = &mut block.into_iter();
    while let Some(token) = bytes.next() {
        let literals = length(token >> 4, bytes);
        data.extend(bytes.take(literals));
        let Some((low, high)) = bytes.next().zip(bytes.next()) else { break };
        let back = usize::from(u16::from_le_bytes([low, high]));
        (0..length(token & 15, bytes) + 4).for_each(|_| data.push(data[data.len() - back]));
    }
}

#[test]
fn no_port_opens_unless_asked() {
    let desk = Desk::new();
    let game = running(&desk, free_port(), "");
    assert_eq!(addresses(game.0.id()), [""; 0]);
}

#[test]
fn a_viewer_on_loopback_shakes_hands_and_receives_zones() {
    let (desk, port) = (Desk::new(), free_port());
    let mut game = running(&desk, port, " --tracy");
    let process = game.0.id();
    desk.wait_until(&mut game, || !addresses(process).is_empty());
    assert_eq!(addresses(process), [format!("0100007F:{port:04X}")]);
    assert!(
        desk.text("log").contains(&format!("127.0.0.1:{port}; the viewer must be version 0.13.1"))
    );
    assert_eq!(shake_hands(port, PROTOCOL + 1).1, PROTOCOL_MISMATCH);

    for _visit in 0..2 {
        let (mut stream, status) = shake_hands(port, PROTOCOL);
        assert_eq!(status, WELCOME);
        let greeting = read(&mut stream, GREETING_BYTES);
        assert_eq!(greeting[PID_OFFSET..][..8], u64::from(process).to_le_bytes());
        // A CPU zone comes as its kind, a file and its name; a GPU zone as its name twice.
        let wanted = ["system\0", "circle", "opaque\0\0opaque", "GPU"];
        let mut data = Vec::new();
        while !wanted.iter().all(|text| data.windows(text.len()).any(|it| it == text.as_bytes())) {
            assert!(data.len() < 1 << 20, "{wanted:?} never came");
            let length = u32::from_le_bytes(read(&mut stream, 4).try_into().unwrap());
            unpack(read(&mut stream, length as usize), &mut data);
        }
    }
}

#[test]
fn a_viewer_that_never_answers_does_not_hold_the_game() {
    let (desk, port) = (Desk::new(), free_port());
    let mut command = desk.command(&format!("render {SMALL} --out a.png --tracy --tracy-wait 180"));
    let mut game = desk.spawn(command.env("TRACY_PORT", port.to_string()));
    let process = game.0.id();
    desk.wait_until(&mut game, || {
        desk.text("log").contains("listening") && !addresses(process).is_empty()
    });
    let _silent = shake_hands(port, PROTOCOL);
    assert_eq!(game.exit_code(), Some(0), "{}", desk.text("log"));
}

#[test]
fn a_port_that_cannot_be_had_is_an_error() {
    let (desk, holder) = (Desk::new(), TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap());
    let taken = holder.local_addr().unwrap().port().to_string();
    for (port, wanted) in [(&*taken, "cannot listen on port"), ("80a", "from 1 to 65535")] {
        let mut command = desk.command("render figure --out a.png --tracy");
        Run::of(command.env("TRACY_PORT", port)).ends(2, wanted);
    }
}

#[test]
fn a_recorder_that_fails_or_hangs_costs_only_its_own_file() {
    for ending in ["exit 1", "exec /bin/sleep 1000"] {
        let desk = Desk::new();
        fs::create_dir(desk.path("bin")).unwrap();
        let recorder = desk.path("bin/tracy-capture");
        fs::write(&recorder, format!("#!/bin/sh\necho half > \"$7\"\n{ending}\n")).unwrap();
        fs::set_permissions(recorder, fs::Permissions::from_mode(0o755)).unwrap();
        let mut command = desk.command(&format!("profile {SMALL} --frames 1 --warm-up 1 --out a"));
        let run = Run::of(command.env("TRACY_PORT", free_port().to_string()));
        run.ends(0, "no profile.tracy: tracy-capture did not").ends(0, "version 0.13.1");
        assert_eq!(desk.files_in("a").len(), 5);
    }
}
