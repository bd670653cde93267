//! What the world does with its workers' answers.

use super::ServerWorld;
use super::messages::{Answer, AnswerKind};

impl ServerWorld {
    /// Handles an answer from the [`StoreWorker`](super::StoreWorker) or a
    /// [`PasswordJob`](super::PasswordJob).
    pub fn handle_answer(&mut self, Answer(answer): Answer) {
        if !matches!(answer, AnswerKind::Checked(..)) {
            self.set_store_up(!matches!(answer, AnswerKind::Unavailable(_)), &answer);
        }
        match answer {
            AnswerKind::Unavailable(_) => {
                self.deny_waiting_logins();
                self.fail_waiting_orders();
            }
            AnswerKind::Challenged(login, challenge) => self.challenged(login, challenge),
            AnswerKind::Checked(login, credentials) => self.checked(login, credentials),
            AnswerKind::Admitted(login, admitted) => self.admitted(login, admitted),
            AnswerKind::Saved => self.saves.saved(),
            AnswerKind::Released(name) => self.saves.released(name),
            AnswerKind::Noted => {}
            AnswerKind::Heartbeat { worlds, standbys, sanctions } => {
                self.set_standbys(standbys);
                self.heartbeat_pending = false;
                self.server.set_worlds(worlds);
                self.enforce_all(&sanctions);
            }
            AnswerKind::Order(id, found) => self.order_answered(id, found),
        }
        self.unpark();
    }

    fn set_store_up(&mut self, up: bool, answer: &AnswerKind) {
        if up {
            self.store_heard = self.realm.tick();
        }
        match (std::mem::replace(&mut self.store_is_up, up), answer) {
            (true, AnswerKind::Unavailable(error)) => {
                tracing::warn!(%error, "play goes on, and saves and new logins wait")
            }
            (false, _) if up => tracing::info!("the store is back"),
            _ => {}
        }
    }
}
