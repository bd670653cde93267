use std::fs::{self, File};
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, TrySendError, bounded};
use serde_json::Value;

use super::wire::{self, Answer, Contact, Envelope};
use super::{MOST_REQUEST_BYTES, Request};
use crate::acceptor::{Acceptor, IO_TIMEOUT};

/// At this limit, a new command is told that the server is busy.
const MOST_WAITING: usize = 16;

/// The server's end. Dropping it takes no more commands; those handed out can still be answered.
#[derive(Debug)]
pub struct Listener {
    acceptor: Acceptor,
    commands: Receiver<Command>,
    contact: PathBuf,
}

/// A request from the folder's owner.
#[derive(Debug)]
#[non_exhaustive]
pub struct Command {
    /// What is asked.
    pub request: Request,
    /// Where to answer, now or later, from any thread.
    pub reply: Reply,
}

/// The connection of an operator who is waiting for an answer. Dropping it tells them that none is
/// coming.
#[derive(Debug)]
pub struct Reply(TcpStream);

impl Listener {
    /// Starts listening for commands to `folder`, whose [`FolderLock`](crate::FolderLock) the
    /// caller holds.
    pub fn open(folder: &Path) -> io::Result<Self> {
        let mut random = [0; 32];
        getrandom::fill(&mut random).map_err(|error| io::Error::other(error.to_string()))?;
        let token: String = random.iter().map(|byte| format!("{byte:02x}")).collect();
        let (sender, commands) = bounded(MOST_WAITING);
        let expected = token.clone();
        let acceptor =
            Acceptor::bind((Ipv4Addr::LOCALHOST, 0).into(), "commands", move |stream| {
                serve(stream, &expected, &sender)
            })?;
        let contact = Contact::path(folder);
        publish(&contact, &Contact { port: acceptor.address.port(), token }).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot write {}: {error}", contact.display()))
        })?;
        Ok(Self { acceptor, commands, contact })
    }

    /// The next command, if one comes within `timeout`. With zero, it never blocks.
    pub fn next_command(&self, timeout: Duration) -> Option<Command> {
        if timeout.is_zero() {
            self.commands.try_recv().ok()
        } else {
            self.commands.recv_timeout(timeout).ok()
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        // A successor may have replaced the contact file with its own.
        if Contact::read(&self.contact).is_ok_and(|file| file.port == self.acceptor.address.port())
        {
            let _ = fs::remove_file(&self.contact);
        }
        self.commands.try_iter().for_each(drop);
    }
}

impl Reply {
    /// Answers without blocking. A short answer arrives even if the process exits at once.
    pub fn send(self, outcome: Result<Value, String>) {
        self.answer(&outcome.map_or_else(Answer::Refused, Answer::Done));
    }

    /// Ignores write errors, which only mean that the operator has disconnected.
    fn answer(self, answer: &Answer) {
        let (Self(mut stream), line) = (self, wire::line(answer));
        let sent = stream.set_nonblocking(true).and_then(|()| stream.write(&line)).unwrap_or(0);
        if sent < line.len() {
            let _ = std::thread::Builder::new().name("commands".into()).spawn(move || {
                stream.set_nonblocking(false).and_then(|()| stream.write_all(&line[sent..]))
            });
        }
    }
}

/// Writes the contact file atomically, readable only by its owner from the start.
fn publish(path: &Path, contact: &Contact) -> io::Result<()> {
    let draft = path.with_extension("new");
    let _ = fs::remove_file(&draft);
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(&draft)?.write_all(&wire::line(contact))?;
    fs::rename(draft, path)
}

fn serve(stream: &TcpStream, token: &str, commands: &Sender<Command>) -> io::Result<()> {
    let line = wire::read_line(stream, MOST_REQUEST_BYTES, IO_TIMEOUT)?;
    let reply = Reply(stream.try_clone()?);
    match parse_request(&line, token) {
        Ok(request) => {
            if let Err(TrySendError::Full(command)) = commands.try_send(Command { request, reply })
            {
                command.reply.send(Err("the server is busy with other commands".into()));
            }
        }
        Err(answer) => reply.answer(&answer),
    }
    Ok(())
}

fn parse_request(line: &[u8], token: &str) -> Result<Request, Answer> {
    let unknown =
        |error| Answer::Refused(format!("the server does not understand the request: {error}"));
    let envelope: Envelope = serde_json::from_slice(line).map_err(unknown)?;
    // Compare in constant time, so that timing does not leak the token.
    let difference = envelope.token.bytes().zip(token.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b));
    if difference != 0 || envelope.token.len() != token.len() {
        return Err(Answer::WrongToken);
    }
    serde_json::from_value(envelope.request).map_err(unknown)
}
