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
