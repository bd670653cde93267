-- The last series of item serials given to any world.
ALTER TABLE epochs ADD COLUMN series BIGINT NOT NULL DEFAULT 0;

-- The series of its latest lease.
ALTER TABLE worlds ADD COLUMN series BIGINT NOT NULL DEFAULT 0;
-- Tells the folder that has the lease from a copy of it.
ALTER TABLE worlds ADD COLUMN folder BIGINT;
-- The realm's hash at hashed_tick, which is saved_tick unless an earlier release saved last.
ALTER TABLE worlds ADD COLUMN saved_hash BIGINT;
ALTER TABLE worlds ADD COLUMN hashed_tick BIGINT;
-- The hash of the server's own folder of content, when that was last read.
ALTER TABLE worlds ADD COLUMN content_read BIGINT;

-- Each journal that another has replaced, as it then stood.
CREATE TABLE replaced_journals (
    world        TEXT NOT NULL,
    journal_id   BIGINT NOT NULL,
    saved_tick   BIGINT NOT NULL,
    saved_hash   BIGINT,
    content_read BIGINT,
    PRIMARY KEY (world, journal_id)
);

-- The characters that such a journal held.
CREATE TABLE replaced_holds (
    world      TEXT NOT NULL,
    journal_id BIGINT NOT NULL,
    name_key   TEXT NOT NULL,
    revision   BIGINT NOT NULL,
    PRIMARY KEY (world, journal_id, name_key)
);

-- An append locks this row and not the world's, so that it never waits for a save.
CREATE TABLE mirrors (
    world      TEXT PRIMARY KEY,
    epoch      BIGINT NOT NULL, -- the mirror counts only while this is its world's
    series     BIGINT NOT NULL,
    expires_ms BIGINT, -- null once the lease is released
    tick       BIGINT NOT NULL,
    hash       BIGINT NOT NULL
);

CREATE TABLE mirror_ticks (
    world    TEXT NOT NULL,
    tick     BIGINT NOT NULL,
    hash     BIGINT NOT NULL,
    inputs   BYTEA, -- null if the mirror begins, or begins again, at this tick
    keyframe BYTEA,
    PRIMARY KEY (world, tick)
);

CREATE TABLE standbys (
    world      TEXT NOT NULL,
    address    TEXT NOT NULL,
    expires_ms BIGINT NOT NULL,
    PRIMARY KEY (world, address)
);

-- What a name looks like, as it is spelled and as its key is. An account that an earlier release
-- made has neither, until the next new name is checked.
ALTER TABLE accounts ADD COLUMN skeleton TEXT;
ALTER TABLE accounts ADD COLUMN key_skeleton TEXT;
CREATE INDEX accounts_by_skeleton ON accounts (skeleton);
CREATE INDEX accounts_by_key_skeleton ON accounts (key_skeleton);

-- One row, which a new name locks, so that two look-alikes cannot both be first.
CREATE TABLE name_lock (unused BIGINT NOT NULL);
INSERT INTO name_lock VALUES (0);

-- A ban here counts while accounts.banned is 2, which an earlier release also takes for a ban.
-- That release's own commands set 1, a ban with no end, and 0.
CREATE TABLE sanctions (
    name_key   TEXT NOT NULL,
    kind       TEXT NOT NULL, -- 'ban' or 'mute'
    ends_ms    BIGINT NOT NULL, -- the greatest integer if it has no end
    imposed_by TEXT NOT NULL,
    reason     TEXT NOT NULL,
    PRIMARY KEY (name_key, kind)
);
CREATE INDEX sanctions_by_end ON sanctions (ends_ms);
CREATE INDEX accounts_banned ON accounts (name_key) WHERE banned = 1;

-- What a journal says of a name up to this tick is about somebody who has been erased.
CREATE TABLE erasures (
    name_digest BYTEA NOT NULL, -- SHA-256 of the key
    journal_id  BIGINT NOT NULL,
    tick        BIGINT NOT NULL,
    PRIMARY KEY (name_digest, journal_id)
);
