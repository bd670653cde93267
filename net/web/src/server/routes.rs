//! The answer to each request.

use std::convert::Infallible;
use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use tungstenite::handshake::server::create_response_with_body;

use super::admission::Permit;
use super::{Shared, origin, proxy};
use crate::SOCKET_PATH;

type Body = UnsyncBoxBody<Bytes, io::Error>;
pub(super) type Answer = Response<Body>;

pub(super) async fn answer(
    request: Request<Incoming>,
    peer: IpAddr,
    permit: &Arc<Permit>,
    shared: &Arc<Shared>,
) -> Result<Answer, Infallible> {
    let mut answer = match request.uri().path() {
        SOCKET_PATH => upgrade(request, peer, Arc::clone(permit), Arc::clone(shared)),
        // The built file says that there is no world. The path is relative, for a proxy's prefix.
        "/config.json" => {
            let config = format!(r#"{{"socket":".{SOCKET_PATH}"}}"#);
            typed(StatusCode::OK, "application/json", config)
        }
        _ => shared.page.answer(request).await,
    };
    for (name, value) in [
        // The page must change when the server does.
        (header::CACHE_CONTROL, "no-cache"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "SAMEORIGIN"),
    ] {
        answer.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    Ok(answer)
}

pub(super) fn text(status: StatusCode, words: &str) -> Answer {
    typed(status, "text/plain; charset=utf-8", format!("{words}\n"))
}

fn typed(status: StatusCode, kind: &'static str, body: String) -> Answer {
    let mut answer = Response::new(Full::from(body).map_err(|never| match never {}).boxed_unsync());
    *answer.status_mut() = status;
    answer.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(kind));
    answer
}

fn upgrade(
    request: Request<Incoming>,
    peer: IpAddr,
    permit: Arc<Permit>,
    shared: Arc<Shared>,
) -> Answer {
    let Ok(answer) = create_response_with_body(&request, Body::default) else {
        return text(StatusCode::BAD_REQUEST, "Only a WebSocket is served here.");
    };
    let (headers, is_proxy) = (request.headers(), shared.config.proxies.contains(&peer));
    let refuse = |why: &str| {
        // A browser does not tell its page why, so the operator is told.
        if shared.warnings.allows() {
            let origin = headers.get(header::ORIGIN).map(tracing::field::debug);
            tracing::warn!(%peer, origin, "refused a WebSocket, because {why}");
        }
        text(StatusCode::FORBIDDEN, why)
    };
    if !origin::is_allowed(headers, &shared.config) {
        return refuse("that site may not connect: see --web-origin");
    }
    // Its clients would pass for this machine's own, who may be guests and have no limit.
    if peer.is_loopback() && !is_proxy && proxy::is_forwarded(headers) {
        return refuse("that proxy is not known: see --web-proxy");
    }
    let Some(client) = (if is_proxy { proxy::client(headers) } else { Some(peer) }) else {
        return refuse("a --web-proxy must give the client's address in X-Forwarded-For");
    };
    if !shared.is_open.load(Ordering::Relaxed) {
        return text(StatusCode::SERVICE_UNAVAILABLE, "This server does not have the world.");
    }
    let host_permit = is_proxy.then(|| shared.admission.admit_host(client));
    if let Some(None) = host_permit {
        return text(StatusCode::TOO_MANY_REQUESTS, "That address has too many connections.");
    }
    tokio::spawn(async move {
        if let Ok(stream) = hyper::upgrade::on(request).await {
            shared.relay.carry(TokioIo::new(stream), client).await;
        }
        drop((permit, host_permit));
    });
    answer
}
