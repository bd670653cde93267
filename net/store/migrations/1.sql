-- One row: the last epoch given to any world.
CREATE TABLE epochs (latest BIGINT NOT NULL);
INSERT INTO epochs VALUES (0);

CREATE TABLE worlds (
    name        TEXT PRIMARY KEY,
    seed        BIGINT NOT NULL,
    journal_id  BIGINT NOT NULL,
    epoch       BIGINT NOT NULL,
    expires_ms  BIGINT, -- null once released
    saved_tick  BIGINT NOT NULL,
    save_digest BYTEA, -- of the last save, to recognise a retry
    address     TEXT NOT NULL DEFAULT '',
    public_key  BYTEA,
    players     BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE accounts (
    name_key          TEXT PRIMARY KEY,
    name              TEXT NOT NULL,
    password_hash     TEXT, -- null for a guest
    banned            BIGINT NOT NULL DEFAULT 0,
    attempts          BIGINT NOT NULL DEFAULT 0,
    attempts_reset_ms BIGINT NOT NULL DEFAULT 0,
    token_hash        BYTEA UNIQUE,
    token_expires_ms  BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE characters (
    name_key    TEXT PRIMARY KEY REFERENCES accounts (name_key),
    held_by     TEXT, -- the world it is online in
    bytes       BYTEA, -- null until its first save
    revision    BIGINT NOT NULL DEFAULT 0,
    saved_epoch BIGINT NOT NULL DEFAULT 0,
    saved_tick  BIGINT NOT NULL DEFAULT 0
);
-- The key makes a save's lookup exact whichever index the planner picks.
CREATE INDEX characters_by_holder ON characters (held_by, name_key);
