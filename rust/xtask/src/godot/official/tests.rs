//! Installs from a release that is served on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use super::*;

#[derive(Clone, Copy)]
enum Fault {
    HangUpHalfway,
    Tamper,
}

#[derive(Default)]
struct Downloads {
    /// What goes wrong with the next one.
    fault: Option<Fault>,
    /// The first byte that each asked for.
    starts: Vec<usize>,
}

struct Server {
    release: Release,
    downloads: Arc<Mutex<Downloads>>,
    cache: tempfile::TempDir,
}

impl Server {
    fn start(fault: Option<Fault>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let release = Release {
            address: format!("http://{}", listener.local_addr().unwrap()),
            tag: "4.6-stable".into(),
        };
        let (editor_archive, editor) = release.editor_names();
        let cache = tempfile::tempdir().unwrap();
        let zip = cache.path().join("served.zip");
        let entries = [
            (editor, b"the editor".to_vec()),
            ("templates/version.txt".into(), b"4.6.stable".to_vec()),
        ];
        archive::pack(&zip, entries).unwrap();
        let (archive, sum) = (fs::read(&zip).unwrap(), sha512(&zip).unwrap());
        let sums =
            format!("{sum}  {editor_archive}\n{sum}  Godot_v4.6-stable_export_templates.tpz\n");
        let downloads = Arc::new(Mutex::new(Downloads {
            fault,
            starts: Vec::new(),
        }));
        let shared = Arc::clone(&downloads);
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let response = if request[0].contains("SHA512-SUMS.txt") {
                    respond(sums.as_bytes(), 0)
                } else {
                    serve_archive(&request, &archive, &mut shared.lock().unwrap())
                };
                stream.write_all(&response).unwrap();
            }
        });
        Self {
            release,
            downloads,
            cache,
        }
    }

    fn install(&self) -> Result<String> {
        files::read_text(&self.release.install_editor(self.cache.path())?)
    }

    fn starts(&self) -> Vec<usize> {
        self.downloads.lock().unwrap().starts.clone()
    }
}

fn serve_archive(request: &[String], archive: &[u8], downloads: &mut Downloads) -> Vec<u8> {
    let range = request
        .iter()
        .find_map(|line| line.strip_prefix("Range: bytes="));
    let start = range.map_or(0, |range| range.trim_end_matches('-').parse().unwrap());
    downloads.starts.push(start);
    let mut response = respond(archive, start);
    match downloads.fault.take() {
        Some(Fault::HangUpHalfway) => response.truncate(response.len() - archive.len() / 2),
        Some(Fault::Tamper) => *response.last_mut().unwrap() ^= 1,
        None => {}
    }
    response
}

fn respond(body: &[u8], start: usize) -> Vec<u8> {
    let status = match start {
        0 => "200 OK".to_owned(),
        _ => format!(
            "206 Partial Content\r\nContent-Range: bytes {start}-{}/{}",
            body.len() - 1,
            body.len()
        ),
    };
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        body.len() - start
    );
    [head.as_bytes(), &body[start..]].concat()
}

#[test]
fn the_editor_is_downloaded_once() {
    let server = Server::start(None);
    assert_eq!(server.install().unwrap(), "the editor");
    assert_eq!(server.install().unwrap(), "the editor");
    assert_eq!(server.starts(), [0]);
}

#[test]
fn an_interrupted_download_is_resumed() {
    let server = Server::start(Some(Fault::HangUpHalfway));
    assert!(server.install().is_err());
    assert_eq!(server.install().unwrap(), "the editor");
    assert!(
        matches!(server.starts()[..], [0, resumed] if resumed > 0),
        "{:?}",
        server.starts()
    );
}

#[test]
fn a_wrong_checksum_installs_nothing() {
    let server = Server::start(Some(Fault::Tamper));
    assert!(
        server
            .install()
            .unwrap_err()
            .to_string()
            .contains("checksum")
    );
    assert_eq!(
        files::list(&server.cache.path().join("godot-4.6-stable")).unwrap(),
        [Path::new("lock")]
    );
    assert_eq!(server.install().unwrap(), "the editor");
}

#[test]
fn a_damaged_leftover_is_fetched_afresh() {
    let server = Server::start(None);
    let leftover = server
        .cache
        .path()
        .join("godot-4.6-stable")
        .join(server.release.editor_names().0);
    files::write(&leftover, "junk").unwrap();
    assert_eq!(server.install().unwrap(), "the editor");
    assert_eq!(server.starts(), [4, 0]);
}

#[test]
fn templates_go_where_the_editor_looks() {
    let server = Server::start(None);
    let destination = server.cache.path().join("export_templates/4.6.stable");
    server
        .release
        .install_templates(false, server.cache.path(), &destination)
        .unwrap();
    assert_eq!(
        files::read_text(&destination.join("version.txt")).unwrap(),
        "4.6.stable"
    );
}

#[test]
fn a_file_with_no_checksum_is_not_downloaded() {
    let server = Server::start(None);
    let refusal = server.release.install_templates(
        true,
        server.cache.path(),
        &server.cache.path().join("unused"),
    );
    assert!(refusal.unwrap_err().to_string().contains("no checksum"));
    assert!(server.starts().is_empty());
}
