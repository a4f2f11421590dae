//! A mirror on the loopback interface that can misbehave.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

pub(super) enum Reply {
    Whole(Vec<u8>),
    Status(u16),
    /// Promises all the bytes, sends half and hangs up.
    Cut(Vec<u8>),
    /// Sends half, and then nothing until the client leaves.
    Stalled(Vec<u8>),
    /// Never stops sending.
    Endless,
    Moved(String),
}

pub(super) struct Server {
    pub(super) address: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// `answer` gets the path, and how often it was asked for before.
    pub(super) fn start(answer: impl Fn(&str, usize) -> Reply + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<String>>>::default();
        let log = requests.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let Some(path) = head.first().and_then(|it| it.split(' ').nth(1)) else { continue };
                let mut log = log.lock().unwrap();
                let reply = answer(path, log.iter().filter(|earlier| *earlier == path).count());
                log.push(path.to_owned());
                drop(log);
                send(stream, reply).ok();
            }
        });
        Self { address, requests }
    }

    pub(super) fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn send(mut stream: TcpStream, reply: Reply) -> std::io::Result<()> {
    let (status, header) = match &reply {
        Reply::Status(status) => (*status, "Content-Length: 0".to_owned()),
        Reply::Moved(path) => (302, format!("Content-Length: 0\r\nLocation: {path}")),
        Reply::Endless => (200, "Server: endless".to_owned()),
        Reply::Whole(body) | Reply::Cut(body) | Reply::Stalled(body) => {
            (200, format!("Content-Length: {}", body.len()))
        }
    };
    write!(stream, "HTTP/1.1 {status} So\r\nConnection: close\r\n{header}\r\n\r\n")?;
    match reply {
        Reply::Status(_) | Reply::Moved(_) => Ok(()),
        Reply::Whole(body) => stream.write_all(&body),
        Reply::Cut(body) => stream.write_all(&body[..body.len() / 2]),
        Reply::Stalled(body) => {
            stream.write_all(&body[..body.len() / 2])?;
            stream.read(&mut [0]).map(drop)
        }
        Reply::Endless => loop {
            stream.write_all(&[b'x'; 4096])?;
        },
    }
}
