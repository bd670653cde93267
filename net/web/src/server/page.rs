//! The page's files.

use std::path::{Path, PathBuf};

use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::{Request, StatusCode};
use percent_encoding::percent_decode_str;
use tokio::fs;
use tower_http::services::ServeDir;

use super::routes::{Answer, text};

const INDEX: &str = "index.html";
const NOT_BUILT: &str = "This server's page has not been built. Its operator can run \
    `viewer/web/build waystone-web`, or name a built page with --web-dir.";

#[derive(Debug)]
pub(super) struct Page {
    dir: PathBuf,
    files: ServeDir,
}

impl Page {
    pub(super) fn new(dir: PathBuf) -> Self {
        if !dir.join(INDEX).is_file() {
            tracing::warn!(?dir, "the page has not been built: run `viewer/web/build` on this dir");
        }
        Self { files: ServeDir::new(&dir).precompressed_br().precompressed_gzip(), dir }
    }

    pub(super) async fn answer(&self, request: Request<Incoming>) -> Answer {
        if !fs::try_exists(self.dir.join(INDEX)).await.unwrap_or(false) {
            return text(StatusCode::SERVICE_UNAVAILABLE, NOT_BUILT);
        }
        if !self.leads_outside(request.uri().path()).await
            && let Ok(answer) = self.files.clone().try_call(request).await
            && answer.status() != StatusCode::NOT_FOUND
        {
            return answer.map(BodyExt::boxed_unsync);
        }
        text(StatusCode::NOT_FOUND, "There is no such file.")
    }

    /// `ServeDir` refuses `..`, but follows a symbolic link wherever it leads.
    async fn leads_outside(&self, path: &str) -> bool {
        let Ok(root) = fs::canonicalize(&self.dir).await else { return true };
        let path = percent_decode_str(path).decode_utf8_lossy();
        let path = Path::new(path.trim_start_matches('/'));
        // On Windows, even looking at `\\host\share` would connect to it.
        if path.has_root() || path.to_string_lossy().contains(':') {
            return true;
        }
        for file in [root.join(path), root.join(path).join(INDEX)] {
            for file in [file.with_added_extension("br"), file.with_added_extension("gz"), file] {
                if fs::canonicalize(file).await.is_ok_and(|real| !real.starts_with(&root)) {
                    return true;
                }
            }
        }
        false
    }
}
