//! Reads a pack's files from their repositories or from a mirror, and checks them.

use crate::pack::{File, Origin, Pack};
use bunraku::{Error, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use std::{fs, io, io::Read, net::IpAddr, path::PathBuf, sync::Arc, thread, time::Duration};
use ureq::{Agent, http::Uri, tls::TlsConfig};

const UPSTREAM: &str = "https://raw.githubusercontent.com";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
/// Read past a file's length: enough to tell that it is longer, or that it is an LFS pointer.
const SURPLUS: u64 = 64;

/// How long a server may take.
#[derive(Clone, Copy)]
pub(crate) struct Patience {
    pub(crate) attempts: u32,
    /// Before the second attempt. It doubles each time.
    pub(crate) pause: Duration,
    /// Without a byte.
    pub(crate) silence: Duration,
}

impl Patience {
    pub(crate) const USUAL: Self =
        Self { attempts: 4, pause: Duration::from_millis(500), silence: Duration::from_secs(15) };
}

pub(crate) enum Source {
    Folder(PathBuf),
    Web(Web),
}

pub(crate) struct Web {
    /// With no slash at its end. Without one, each file comes from its repository.
    mirror: Option<String>,
    agent: Agent,
    patience: Patience,
}

struct Failure {
    problem: String,
    may_pass: bool,
}

impl Source {
    pub(crate) fn new(from: Option<&str>, patience: Patience) -> Result<Self> {
        let Some(from) = from else { return Ok(Self::Web(Web::new(None, false, patience))) };
        let refusal = |problem: &str| {
            let from = without_password(from);
            Error::other(format!("--from {from}: {problem}; give a folder or an http(s) address"))
        };
        if !from.contains("://") {
            let folder = Some(PathBuf::from(from)).filter(|folder| folder.is_dir());
            return folder.map(Self::Folder).ok_or_else(|| refusal("no such folder"));
        }
        let address = from.parse::<Uri>().map_err(|error| refusal(&error.to_string()))?;
        if !matches!(address.scheme_str(), Some("http" | "https")) {
            return Err(refusal("this kind of address cannot be read"));
        }
        if from.contains(['?', '#']) {
            return Err(refusal("the files' paths cannot follow a `?` or a `#`"));
        }
        let host = address.host().unwrap_or_default().trim_matches(['[', ']']);
        let is_local = host == "localhost" || host.parse().is_ok_and(|it: IpAddr| it.is_loopback());
        Ok(Self::Web(Web::new(Some(from.trim_end_matches('/').to_owned()), is_local, patience)))
    }

    /// The file's content, true to its checksum. `arrived` hears the count of bytes so far.
    pub(crate) fn read(
        &self,
        pack: &Pack,
        (origin, file): (&Origin, &File),
        arrived: &mut dyn FnMut(u64),
    ) -> Result<Vec<u8>> {
        match self {
            Self::Web(web) => web.download(&web.address(pack, origin, file), file, arrived),
            Self::Folder(folder) => {
                let path = folder.join(&pack.folder).join(&file.path);
                // Opening a pipe would wait for ever.
                let opened = fs::metadata(&path).and_then(|metadata| match metadata.is_file() {
                    true => fs::File::open(&path),
                    false => Err(io::Error::other("not a regular file")),
                });
                let content = opened.map_err(|error| format!("cannot be read ({error})"));
                content.and_then(|reader| read_checked(reader, file, arrived)).map_err(|problem| {
                    let repair = "give --from a true copy of a whole folder of packs";
                    Error::File { path, problem: format!("{problem}; {repair}") }
                })
            }
        }
    }
}

impl Web {
    fn new(mirror: Option<String>, is_local: bool, patience: Patience) -> Self {
        #[allow(
            deprecated,
            reason = "the other provider builds slowly, and nothing here is secret"
        )]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let config = Agent::config_builder()
            .user_agent(concat!("bunraku/", env!("CARGO_PKG_VERSION")))
            .tls_config(
                TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography).build(),
            )
            .timeout_resolve(Some(patience.silence))
            .timeout_connect(Some(patience.silence))
            .timeout_per_read(Some(patience.silence))
            .timeout_per_write(Some(patience.silence));
        // A proxy's "localhost" is another machine.
        let config = if is_local { config.proxy(None) } else { config };
        Self { mirror, agent: config.build().new_agent(), patience }
    }

    pub(crate) fn address(&self, pack: &Pack, origin: &Origin, file: &File) -> String {
        let (base, path) = if let Some(mirror) = &self.mirror {
            (mirror.as_str(), format!("{}/{}", pack.folder, file.path))
        } else {
            let path = file.upstream.clone().unwrap_or_else(|| origin.prefix.clone() + &file.path);
            (UPSTREAM, format!("{}/{}/{path}", origin.repository, origin.commit))
        };
        format!("{base}/{}", utf8_percent_encode(&path, ESCAPED))
    }

    fn download(
        &self,
        address: &str,
        file: &File,
        arrived: &mut dyn FnMut(u64),
    ) -> Result<Vec<u8>> {
        let shown = without_password(address);
        let mut attempt = 1;
        loop {
            let Failure { problem, may_pass } = match self.attempt(address, file, arrived) {
                Ok(content) => return Ok(content),
                Err(failure) => failure,
            };
            if !may_pass || attempt >= self.patience.attempts {
                let repair = match self.mirror {
                    Some(_) => "check that --from names a true copy of a whole folder of packs",
                    None => "check the connection, or name a mirror with --from",
                };
                let kept = "the files fetched so far are kept";
                return Err(Error::other(format!("{shown}: {problem}; {repair} ({kept})")));
            }
            log::warn!("{shown}: {problem}; trying again");
            thread::sleep(self.patience.pause * 2u32.pow(attempt - 1));
            attempt += 1;
        }
    }

    fn attempt(
        &self,
        address: &str,
        file: &File,
        arrived: &mut dyn FnMut(u64),
    ) -> Result<Vec<u8>, Failure> {
        let response = self.agent.get(address).call().map_err(|error| match error {
            ureq::Error::StatusCode(status) => Failure {
                problem: format!("the server answered with status {status}"),
                may_pass: matches!(status, 408 | 429 | 500..),
            },
            error => Failure {
                problem: format!("cannot be reached ({error})"),
                may_pass: matches!(
                    error,
                    ureq::Error::Io(_)
                        | ureq::Error::Timeout(_)
                        | ureq::Error::ConnectionFailed
                        | ureq::Error::Protocol(_)
                ),
            },
        })?;
        read_checked(response.into_body().into_reader(), file, arrived)
            .map_err(|problem| Failure { problem, may_pass: true })
    }
}

fn read_checked(
    reader: impl Read,
    file: &File,
    arrived: &mut dyn FnMut(u64),
) -> Result<Vec<u8>, String> {
    let mut reader = reader.take(file.bytes + SURPLUS);
    let mut content = Vec::new();
    loop {
        match reader.by_ref().take(1 << 16).read_to_end(&mut content) {
            Ok(0) => return file.check(&content).map(|()| content),
            Ok(_) => arrived(file.bytes.min(content.len() as u64)),
            Err(error) => return Err(format!("broke off after {} bytes ({error})", content.len())),
        }
    }
}

/// An address that is safe to show in a log.
fn without_password(address: &str) -> String {
    let Some((scheme, rest)) = address.split_once("://") else { return address.to_owned() };
    format!("{scheme}://{}", rest.rsplit('@').next().unwrap_or(rest))
}
