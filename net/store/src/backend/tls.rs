//! How far a PostgreSQL server's certificate is checked.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
};
use tokio_postgres_rustls::MakeRustlsConnect;
use x509_cert::der::oid::AssociatedOid;
use x509_cert::der::oid::db::rfc4519::COMMON_NAME;
use x509_cert::der::{Decode, Encode};
use x509_cert::ext::pkix::SubjectAltName;
use x509_cert::{Certificate, TbsCertificate};

use crate::Error;

#[derive(Debug)]
pub(super) enum Check {
    Nothing,
    Issuer(Roots),
    IssuerAndName(Roots),
}

pub(super) fn connector(check: Check) -> Result<MakeRustlsConnect, Error> {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds far faster")]
    let provider = crypto::ring::default_provider();
    let verifier = Verifier { check, algorithms: provider.signature_verification_algorithms };
    let mut config = ClientConfig::builder_with_provider(Arc::new(provider))
        .with_safe_default_protocol_versions()
        .map_err(|error| Error::Failed(error.to_string()))?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
        .with_no_client_auth();
    config.alpn_protocols = vec![b"postgresql".to_vec()];
    Ok(MakeRustlsConnect::new(config))
}

/// Says what to change, where rustls only names the fault.
pub(super) fn explain(error: &rustls::Error) -> String {
    use CertificateError::{NotValidForName, NotValidForNameContext, Other, UnknownIssuer};
    let remedy = match error {
        rustls::Error::InvalidCertificate(UnknownIssuer) => {
            "Give the certificate of its issuer as sslrootcert."
        }
        rustls::Error::InvalidCertificate(NotValidForName | NotValidForNameContext { .. }) => {
            "Use a host name that is in its subjectAltName, or give sslmode=verify-ca."
        }
        // Version 1, or an authority's own certificate.
        rustls::Error::InvalidCertificate(Other(_)) => {
            "Give the server's own certificate as sslrootcert, or issue it again as version 3: add \
             `-addext subjectAltName=DNS:HOST` to `openssl req`, and `-copy_extensions copy` to \
             `openssl x509`."
        }
        _ => return error.to_string(),
    };
    format!("{error}\n{remedy}")
}

/// The certificates that are trusted.
#[derive(Debug)]
pub(super) struct Roots {
    certificates: Vec<CertificateDer<'static>>,
    issuers: RootCertStore,
}

impl Roots {
    pub(super) fn in_file(file: &str) -> Result<Self, Error> {
        let certificates = CertificateDer::pem_file_iter(file)
            .and_then(Iterator::collect)
            .map_err(|error| Error::Url(format!("cannot read sslrootcert {file:?}: {error}")))?;
        Self::new(certificates, &format!("sslrootcert {file:?}"))
    }

    pub(super) fn of_system() -> Result<Self, Error> {
        Self::new(rustls_native_certs::load_native_certs().certs, "the system's trust store")
    }

    fn new(certificates: Vec<CertificateDer<'static>>, source: &str) -> Result<Self, Error> {
        let mut issuers = RootCertStore::empty();
        issuers.add_parsable_certificates(certificates.iter().cloned());
        if issuers.is_empty() {
            return Err(Error::Url(format!("{source} holds no certificate")));
        }
        Ok(Self { certificates, issuers })
    }
}

#[derive(Debug)]
struct Verifier {
    check: Check,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let (roots, name) = match &self.check {
            Check::Nothing => return Ok(ServerCertVerified::assertion()),
            Check::Issuer(roots) => (roots, None),
            Check::IssuerAndName(roots) => (roots, Some(name)),
        };
        if roots.certificates.contains(certificate) {
            verify_pinned(certificate, name, now)?;
        } else {
            let (parsed, all) = (ParsedCertificate::try_from(certificate)?, self.algorithms.all);
            verify_server_cert_signed_by_trust_anchor(&parsed, &roots.issuers, chain, now, all)?;
            name.map_or(Ok(()), |name| verify_server_name(&parsed, name))?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        // rustls reads only certificates of version 3, and PostgreSQL's manual makes version 1.
        let key = decode(certificate).and_then(|read| read.subject_public_key_info.to_der().ok());
        let Some(key) = key.map(Into::into) else {
            return crypto::verify_tls13_signature(
                message,
                certificate,
                signature,
                &self.algorithms,
            );
        };
        crypto::verify_tls13_signature_with_raw_key(message, &key, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

/// Checks a certificate that is itself trusted, as a self-signed one is. It needs no issuer, and
/// as in libpq its common name counts if it has no other.
fn verify_pinned(
    certificate: &CertificateDer,
    name: Option<&ServerName>,
    now: UnixTime,
) -> Result<(), rustls::Error> {
    let read = decode(certificate).ok_or(CertificateError::BadEncoding)?;
    if now.as_secs() < read.validity.not_before.to_unix_duration().as_secs() {
        return Err(CertificateError::NotValidYet.into());
    }
    if now.as_secs() > read.validity.not_after.to_unix_duration().as_secs() {
        return Err(CertificateError::Expired.into());
    }
    let Some(name) = name else { return Ok(()) };
    if read.extensions.iter().flatten().any(|extension| extension.extn_id == SubjectAltName::OID) {
        return verify_server_name(&ParsedCertificate::try_from(certificate)?, name);
    }
    let mut subject = read.subject.0.iter().flat_map(|part| part.0.iter());
    match subject.find(|attribute| attribute.oid == COMMON_NAME) {
        Some(common) if common.value.value().eq_ignore_ascii_case(name.to_str().as_bytes()) => {
            Ok(())
        }
        _ => Err(CertificateError::NotValidForName.into()),
    }
}

fn decode(certificate: &CertificateDer) -> Option<TbsCertificate> {
    Some(Certificate::from_der(certificate).ok()?.tbs_certificate)
}
