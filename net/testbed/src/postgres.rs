//! A throwaway PostgreSQL cluster.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// The password in every URL of a [`Cluster`], to search logs for.
pub const PASSWORD: &str = "cluster-secret";

/// A server on a free loopback port, with a certificate for `localhost`. Dropping it stops it and
/// deletes its data.
///
/// Its programs come from `$POSTGRES_BIN`, Debian's newest version, or else the `PATH`.
#[derive(Debug)]
pub struct Cluster {
    folder: TempDir,
    port: u16,
    /// PostgreSQL refuses to run as root, so under root it runs as this user and group.
    owner: Option<(u32, u32)>,
}

impl Cluster {
    /// Makes a cluster, and waits until it takes connections.
    pub fn start() -> Self {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let owner = (id(&["-u"]) == Some(0)).then(|| {
            let ids = |user| Some((id(&["-u", user])?, id(&["-g", user])?));
            ids("postgres").or_else(|| ids("nobody")).expect("a user named postgres or nobody")
        });
        let mut cluster = Self { folder, port: 0, owner };
        cluster.set_owner(cluster.folder.path(), 0o700);

        let identity =
            rcgen::generate_simple_self_signed(["localhost".into()]).expect("a certificate");
        cluster.write("password", PASSWORD);
        run(cluster.command("initdb").args(["-U", "waystone", "-A", "scram-sha-256"]).args([
            "--pwfile=password",
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync",
        ]));
        cluster.write("data/server.crt", &identity.cert.pem());
        cluster.write("data/server.key", &identity.signing_key.serialize_pem());
        cluster.port = free_port();
        let settings = "listen_addresses = '127.0.0.1'\nunix_socket_directories = ''\nssl = on";
        cluster
            .write("data/postgresql.auto.conf", &format!("{settings}\nport = {}\n", cluster.port));
        cluster.restart();
        cluster
    }

    /// The URL of its first database. It has no query, so options can follow a `?`.
    pub fn url(&self) -> String {
        self.url_of("postgres")
    }

    /// Makes another database, and returns its URL.
    pub fn create_database(&self, name: &str) -> String {
        self.sql(&format!("CREATE DATABASE \"{name}\""));
        self.url_of(name)
    }

    /// Its port on 127.0.0.1.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// The file to give as `sslrootcert`.
    pub fn certificate(&self) -> PathBuf {
        self.folder.path().join("data/server.crt")
    }

    /// Replaces files of its data folder, such as `server.crt` or `pg_hba.conf`, and restarts.
    pub fn reconfigure(&self, files: &[(&str, &str)]) {
        self.stop();
        files.iter().for_each(|(name, text)| self.write(&format!("data/{name}"), text));
        self.restart();
    }

    /// Runs SQL in the first database, and returns what it prints.
    pub fn sql(&self, sql: &str) -> String {
        self.sql_at(&self.url(), sql)
    }

    /// Runs SQL in the database at this URL, and returns what it prints.
    pub fn sql_at(&self, url: &str, sql: &str) -> String {
        run(self.command("psql").args(["-XAt", "-c", sql, url]))
    }

    /// Stops the server as a crash would.
    pub fn stop(&self) {
        run(&mut self.stop_command());
    }

    /// Starts a stopped server on the same port, and waits until it takes connections.
    pub fn restart(&self) {
        run(self.command("pg_ctl").args(["start", "--wait", "--log=log"]));
    }

    fn url_of(&self, database: &str) -> String {
        format!("postgres://waystone:{PASSWORD}@localhost:{}/{database}", self.port)
    }

    fn stop_command(&self) -> Command {
        let mut command = self.command("pg_ctl");
        command.args(["stop", "--wait", "--mode=immediate"]);
        command
    }

    fn command(&self, program: &str) -> Command {
        self.as_owner(Command::new(programs().unwrap_or_default().join(program)))
    }

    /// Has a command run in the cluster's folder, as its user.
    pub(crate) fn as_owner(&self, mut command: Command) -> Command {
        let folder = self.folder.path();
        command.current_dir(folder).env("HOME", folder).env("PGDATA", folder.join("data"));
        if let Some((user, group)) = self.owner {
            command.uid(user).gid(group);
        }
        command
    }

    pub(crate) fn write(&self, file: &str, text: &str) {
        let path = self.folder.path().join(file);
        fs::write(&path, text).expect("writing in the cluster's folder");
        self.set_owner(&path, 0o600);
    }

    fn set_owner(&self, path: &Path, mode: u32) {
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).expect("chmod");
        let (user, group) = self.owner.unzip();
        chown(path, user, group).expect("chown");
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // It may be stopped already.
        let _ = self.stop_command().output();
    }
}

pub(crate) fn free_port() -> u16 {
    let free = TcpListener::bind("127.0.0.1:0").and_then(|listener| listener.local_addr());
    free.expect("a free port").port()
}

fn programs() -> Option<PathBuf> {
    std::env::var_os("POSTGRES_BIN").map(PathBuf::from).or_else(|| {
        let versions = fs::read_dir("/usr/lib/postgresql").ok()?.flatten();
        versions
            .map(|version| version.path().join("bin"))
            .filter(|bin| bin.join("initdb").exists())
            .max()
    })
}

fn id(arguments: &[&str]) -> Option<u32> {
    let output = Command::new("id").args(arguments).output().ok()?;
    String::from_utf8_lossy(&output.stdout).trim().parse().ok()
}

fn run(command: &mut Command) -> String {
    let program = command.get_program().to_owned();
    let output = command.output().unwrap_or_else(|error| {
        panic!("cannot run {program:?}: {error}; install PostgreSQL or set POSTGRES_BIN")
    });
    assert!(output.status.success(), "{program:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().into()
}
