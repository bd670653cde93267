//! Carries Waystone's protocol over laminar and UDP.
