//! What an operator reads and changes of one account.
