-- One script for SQLite and PostgreSQL. Every record is sealed with a format version and a checksum.

-- A row outlives its world, for the sake of its rewards and its fence. Then it has no definition.
CREATE TABLE coppice_worlds (
    name TEXT PRIMARY KEY,
    definition TEXT,
    -- Raised by whoever takes the world. Every write checks it, so an earlier owner can write no more.
    fence BIGINT NOT NULL,
    -- Who raised it last, until that process lets the world go.
    owner TEXT,
    last_pass BIGINT NOT NULL,
    checkpoint_pass BIGINT NOT NULL,
    -- The sum of its pieces' checksums, which shows if one is missing.
    pieces_sum BIGINT NOT NULL,
    last_cursor TEXT NOT NULL,
    trimmed_cursor TEXT NOT NULL,
    deleted_at BIGINT
);

-- A zip of a world's files, in parts.
CREATE TABLE coppice_definitions (
    world TEXT NOT NULL,
    digest TEXT NOT NULL,
    part INTEGER NOT NULL,
    parts INTEGER NOT NULL,
    record BYTEA NOT NULL,
    PRIMARY KEY (world, digest, part)
);

-- The checkpoint.
CREATE TABLE coppice_pieces (
    world TEXT NOT NULL,
    kind INTEGER NOT NULL,
    name TEXT NOT NULL,
    part INTEGER NOT NULL,
    record BYTEA NOT NULL,
    PRIMARY KEY (world, kind, name, part)
);

-- The passes since the checkpoint.
CREATE TABLE coppice_journal (
    world TEXT NOT NULL,
    pass BIGINT NOT NULL,
    record BYTEA NOT NULL,
    PRIMARY KEY (world, pass)
);

CREATE TABLE coppice_rewards (
    world TEXT NOT NULL,
    last_number BIGINT NOT NULL,
    record BYTEA NOT NULL,
    PRIMARY KEY (world, last_number)
);
