//! What a line that is typed in the chat asks for.

use waystone_core::{Channel, Command, Name};

use crate::settings::Settings;

/// How many names may be ignored.
const MOST_IGNORED: usize = 200;

pub(super) const HELP: &[&str] = &[
    "/p TEXT speaks to your party.",
    "/w NAME TEXT whispers, and /r TEXT answers a whisper.",
    "/invite NAME asks someone to your party. /leave leaves it.",
    "/ignore NAME hides their words and requests.",
    "/unignore NAME undoes that, and /ignore lists them.",
];
const UNKNOWN: &str = "There is no such command. /help lists them.";

#[derive(Debug, PartialEq)]
pub(super) enum Order {
    Send(Command),
    Ignore(Name),
    Unignore(Name),
    ListIgnored,
    Help,
}

/// `whisperer` is whom `/r` answers.
pub(super) fn parse(line: &str, whisperer: Option<Name>) -> Result<Option<Order>, String> {
    let Some(order) = line.strip_prefix('/') else {
        return Ok(
            (!line.is_empty()).then(|| Order::Send(Command::Say(Channel::World, line.into())))
        );
    };
    let name = |text: &str| text.parse().map_err(|why| format!("That is not a name: {why}."));
    let (verb, rest) = first_word(order);
    Ok(Some(match (verb.to_lowercase().as_str(), rest) {
        ("p" | "party", text) => Order::Send(Command::Say(Channel::Party, text.into())),
        ("w" | "whisper", rest) => match first_word(rest) {
            (_, "") => return Err("To whisper, type /w NAME TEXT.".into()),
            (to, text) => Order::Send(Command::Whisper(name(to)?, text.into())),
        },
        ("r" | "reply", text) => {
            let to = whisperer.ok_or("Nobody has whispered to you yet.")?;
            Order::Send(Command::Whisper(to, text.into()))
        }
        ("invite", who) => Order::Send(Command::PartyInvite(name(who)?)),
        ("leave", "") => Order::Send(Command::PartyLeave),
        ("ignore" | "ignored", "") => Order::ListIgnored,
        ("ignore", who) => Order::Ignore(name(who)?),
        ("unignore", who) => Order::Unignore(name(who)?),
        ("help" | "?", _) => Order::Help,
        _ => return Err(UNKNOWN.into()),
    }))
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

/// Returns what to tell the player, whose own name is `me`.
pub(super) fn ignore(settings: &mut Settings, name: Name, me: Name) -> Result<String, String> {
    if name == me {
        return Err("You cannot ignore yourself.".into());
    } else if settings.ignored_as(name).is_none() {
        if settings.ignored.len() >= MOST_IGNORED {
            return Err(format!("You can ignore {MOST_IGNORED} names. /unignore one first."));
        }
        settings.ignored.insert(name);
    }
    Ok(format!("You ignore {name}. /unignore {name} undoes that."))
}

pub(super) fn unignore(settings: &mut Settings, name: Name) -> Result<String, String> {
    let listed = settings.ignored_as(name).ok_or(format!("You are not ignoring {name}."))?;
    settings.ignored.remove(&listed);
    Ok(format!("You no longer ignore {listed}."))
}

/// The ignore list, in lines that fit the chat.
pub(super) fn list_ignored(settings: &Settings) -> Vec<String> {
    let names = Vec::from_iter(settings.ignored.iter().map(Name::to_string));
    let lines = names.chunks(16).map(|names| format!("You ignore {}.", names.join(", ")));
    lines.chain(names.is_empty().then(|| "You ignore nobody.".into())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistyped_command_is_explained_and_never_said_aloud() {
        let (zoe, sent) = ("Zoë".parse().unwrap(), |command| Ok(Some(Order::Send(command))));
        assert_eq!(parse("hello", None), sent(Command::Say(Channel::World, "hello".into())));
        assert_eq!(parse("/p  run", None), sent(Command::Say(Channel::Party, "run".into())));
        assert_eq!(parse("/invite Zoë", None), sent(Command::PartyInvite(zoe)));
        assert_eq!(parse("/W Zoë  a b", None), sent(Command::Whisper(zoe, "a b".into())));
        assert_eq!(parse("", None), Ok(None));
        for (line, why) in [
            ("/prun", UNKNOWN),
            ("/invite", "That is not a name: it is empty."),
            ("/w secret", "To whisper, type /w NAME TEXT."),
            ("/r secret", "Nobody has whispered to you yet."),
        ] {
            assert_eq!(parse(line, None), Err(why.into()));
        }
    }

    #[test]
    fn the_ignore_list_is_bounded_and_all_of_it_is_listed() {
        let (settings, name) =
            (&mut Settings::default(), |n: usize| format!("n{n}").parse().unwrap());
        assert!(ignore(settings, name(0), name(0)).is_err());
        (1..=MOST_IGNORED).for_each(|n| _ = ignore(settings, name(n), name(0)).unwrap());
        assert!(ignore(settings, name(999), name(0)).unwrap_err().contains("/unignore one"));
        assert_eq!(list_ignored(settings).concat().matches(" n").count(), MOST_IGNORED);
    }
}
