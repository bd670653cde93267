use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpStream};

use crate::Metrics;
use crate::acceptor::{Acceptor, Deadline, IO_TIMEOUT};

const MOST_REQUEST_BYTES: usize = 8192;
const TEXT: &str = "text/plain; charset=utf-8";
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Serves `/metrics`, and `/health`: 200, or 503 with the reason. Dropping it frees the port.
#[derive(Debug)]
pub struct MetricsListener(Acceptor);

impl MetricsListener {
    /// Starts serving. Port 0 picks a free port.
    pub fn bind(address: SocketAddr, metrics: Metrics) -> io::Result<Self> {
        Acceptor::bind(address, "metrics", move |stream| serve(stream, &metrics)).map(Self)
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.0.address
    }
}

/// Asks the [`MetricsListener`] at `address` whether its server is healthy, or why not.
#[doc(hidden)]
pub fn check_health(address: SocketAddr) -> Result<(), String> {
    let config = ureq::Agent::config_builder().timeout_global(Some(IO_TIMEOUT));
    let http = ureq::Agent::from(config.http_status_as_error(false).proxy(None).build());
    let unreachable = |error| format!("cannot ask {address}: {error}");
    let mut answer = http.get(format!("http://{address}/health")).call().map_err(unreachable)?;
    let why = answer.body_mut().read_to_string().map_err(unreachable)?;
    if answer.status().is_success() { Ok(()) } else { Err(why.trim().escape_debug().to_string()) }
}

fn serve(mut stream: &TcpStream, metrics: &Metrics) -> io::Result<()> {
    let mut reader = Deadline::new(stream, IO_TIMEOUT);
    let (mut buffer, mut length) = ([0; MOST_REQUEST_BYTES], 0);
    let (head_only, (status, kind, body)) = loop {
        match reader.read(&mut buffer[length..])? {
            0 => return Ok(()),
            more => length += more,
        }
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&buffer[..length]) {
            Ok(status) if status.is_complete() => {
                break (request.method == Some("HEAD"), route(&request, metrics));
            }
            Ok(_) if length < MOST_REQUEST_BYTES => {}
            _ => break (false, ("400 Bad Request", TEXT, "not HTTP, or too long\n".into())),
        }
    };
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n\
         Allow: GET, HEAD\r\nConnection: close\r\n\r\n{}",
        body.len(),
        if head_only { "" } else { &body },
    );
    stream.write_all(response.as_bytes())
}

fn route(request: &httparse::Request, metrics: &Metrics) -> (&'static str, &'static str, String) {
    if !matches!(request.method, Some("GET" | "HEAD")) {
        return ("405 Method Not Allowed", TEXT, "use GET\n".into());
    }
    match request.path.and_then(|path| path.split('?').next()) {
        Some("/metrics") => ("200 OK", OPEN_METRICS, metrics.render()),
        Some("/health") => match metrics.health() {
            Ok(()) => ("200 OK", TEXT, "ok\n".into()),
            Err(why) => ("503 Service Unavailable", TEXT, why + "\n"),
        },
        _ => ("404 Not Found", TEXT, "try /metrics or /health\n".into()),
    }
}
