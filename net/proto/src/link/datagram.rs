//! The unencrypted layout of a datagram. The first byte is its kind.

/// The version of the protocol. Two ends must have the same one.
pub const PROTOCOL: u16 = 1;
/// No datagram is larger, so none is fragmented on any usual path.
pub const MOST_DATAGRAM_BYTES: usize = 1200;

const MAGIC: [u8; 4] = *b"WAYS";
/// A hello is padded to this, which is more than any reply to it.
const HELLO_BYTES: usize = 128;
/// The kind and the low bits of the nonce.
pub(super) const DATA_HEADER_BYTES: usize = 4;
pub(super) const TAG_BYTES: usize = 16;

/// The last bytes of the datagram that a reply answers. Someone off the path cannot guess them, so
/// they cannot forge the replies that are not encrypted.
pub(super) type Echo = [u8; 8];
pub(super) type Cookie = [u8; 16];

/// The layout of `Hello` up to its version, and of `OtherVersion`, is the same in every version.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Datagram<'a> {
    /// The client's half of the handshake. Its cookie is zero until it has been given one.
    Hello {
        version: u16,
        cookie: Cookie,
        noise: [u8; 32],
    },
    OtherVersion {
        echo: Echo,
        version: u16,
    },
    /// Asks for another hello with this cookie, which proves that the client owns its address.
    Challenge {
        echo: Echo,
        cookie: Cookie,
    },
    /// The server's half of the handshake.
    Welcome {
        noise: &'a [u8],
    },
    Data {
        nonce: u32,
        sealed: &'a [u8],
    },
    /// The server has no link at that address: it restarted, or the client moved.
    Unknown {
        echo: Echo,
    },
}

impl<'a> Datagram<'a> {
    pub(super) fn read(bytes: &'a [u8]) -> Option<Self> {
        let (&kind, rest) = bytes.split_first().filter(|_| bytes.len() <= MOST_DATAGRAM_BYTES)?;
        Some(match kind {
            1 if bytes.len() >= HELLO_BYTES => {
                let (version, rest) = rest.strip_prefix(&MAGIC)?.split_first_chunk()?;
                Self::Hello {
                    version: u16::from_le_bytes(*version),
                    cookie: *rest.first_chunk()?,
                    noise: *rest.last_chunk()?,
                }
            }
            2 => Self::OtherVersion {
                echo: *rest.first_chunk()?,
                version: u16::from_le_bytes(rest[8..].try_into().ok()?),
            },
            3 => Self::Challenge { echo: *rest.first_chunk()?, cookie: rest[8..].try_into().ok()? },
            4 => Self::Welcome { noise: rest },
            5 if bytes.len() >= DATA_HEADER_BYTES + TAG_BYTES => {
                let (&[a, b, c], sealed) = rest.split_first_chunk()?;
                Self::Data { nonce: u32::from_le_bytes([a, b, c, 0]), sealed }
            }
            6 => Self::Unknown { echo: rest.try_into().ok()? },
            _ => return None,
        })
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Hello { version, cookie, noise } => {
                let mut bytes = [&[1][..], &MAGIC, &version.to_le_bytes(), cookie].concat();
                bytes.resize(HELLO_BYTES - noise.len(), 0);
                [&bytes[..], noise].concat()
            }
            Self::OtherVersion { echo, version } => {
                [&[2][..], echo, &version.to_le_bytes()].concat()
            }
            Self::Challenge { echo, cookie } => [&[3][..], echo, cookie].concat(),
            Self::Welcome { noise } => [&[4][..], noise].concat(),
            Self::Data { nonce, sealed } => [&data_header(*nonce)[..], sealed].concat(),
            Self::Unknown { echo } => [&[6][..], echo].concat(),
        }
    }
}

/// Room for any datagram. With one size for all, the allocator reuses memory that is in the cache.
pub(super) fn buffer() -> Vec<u8> {
    Vec::with_capacity(MOST_DATAGRAM_BYTES)
}

pub(super) fn data_header(nonce: u32) -> [u8; DATA_HEADER_BYTES] {
    let [a, b, c, _] = nonce.to_le_bytes();
    [5, a, b, c]
}

pub(super) fn echo_of(datagram: &[u8]) -> Echo {
    datagram.last_chunk().copied().unwrap_or_default()
}
