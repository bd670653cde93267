//! The HTTP client that reaches a Consul agent.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use ureq::http::Uri;
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

use super::ConsulError;

const REQUEST_TIMEOUT: Duration = Duration::from_secs(2);

/// Over HTTPS it trusts only the file that `CONSUL_CACERT` names, or else the public roots.
pub(super) fn agent(url: &str) -> Result<ureq::Agent, ConsulError> {
    let uri = url.parse::<Uri>().ok().filter(|uri| uri.query().is_none());
    let ca_file = match uri.as_ref().and_then(Uri::scheme_str) {
        Some("https") => env::var_os("CONSUL_CACERT").filter(|file| !file.is_empty()),
        Some("http") => None,
        _ => return Err(ConsulError::Url),
    };
    let roots = ca_file.map_or(Ok(RootCerts::WebPki), |file| read_roots(file.as_ref()))?;
    #[allow(deprecated, reason = "ring is not post-quantum, but builds far faster")]
    let ring = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(ring).root_certs(roots);
    let config = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .timeout_global(Some(REQUEST_TIMEOUT))
        .http_status_as_error(false)
        .max_redirects(0)
        .proxy(None);
    Ok(config.build().into())
}

fn read_roots(file: &Path) -> Result<RootCerts, ConsulError> {
    let unusable = |why: String| ConsulError::Certificate(file.into(), why);
    let bytes = fs::read(file).map_err(|error| unusable(format!("cannot be read: {error}")))?;
    let mut roots = Vec::new();
    for item in parse_pem(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes)) {
        let item = item.map_err(|error| unusable(format!("is damaged: {error}")))?;
        if let PemItem::Certificate(certificate) = item {
            roots.push(certificate);
        }
    }
    if roots.is_empty() {
        return Err(unusable("holds no certificate".into()));
    }
    Ok(RootCerts::new_with_certs(&roots))
}
