"""The graph's tables."""

SCHEMA = """
CREATE TABLE link_files (
    file_id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    basename TEXT NOT NULL,
    stem TEXT NOT NULL,
    family TEXT NOT NULL,  -- '' unless it is code in a language that is followed.
    checksum INTEGER,
    holds_tests INTEGER NOT NULL,
    defines_tests INTEGER NOT NULL,
    named_role TEXT NOT NULL,  -- Its role by its name and text, before imports have their say.
    role_is_chosen INTEGER NOT NULL,  -- Whether the workspace's settings give it that role.
    todo INTEGER NOT NULL,
    failed INTEGER NOT NULL DEFAULT 0,  -- The stages that failed, in the bits of `todo`.
    imports INTEGER NOT NULL DEFAULT 0,
    unresolved INTEGER NOT NULL DEFAULT 0,
    dependents INTEGER,
    reach INTEGER,  -- Dependents at any distance.
    depth INTEGER,
    is_core INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX link_files_basename ON link_files (basename);
CREATE INDEX link_files_stem ON link_files (stem);
CREATE INDEX link_files_failed ON link_files (failed) WHERE failed != 0;
CREATE INDEX link_files_tests ON link_files (path) WHERE holds_tests;
CREATE INDEX link_files_core ON link_files (is_core) WHERE is_core;
CREATE INDEX link_files_todo ON link_files (todo) WHERE todo != 0;

CREATE TABLE link_facts (
    id INTEGER PRIMARY KEY,  -- The part in the high bits and the file in the low ones.
    data BLOB NOT NULL
);

CREATE TABLE link_providers (
    key TEXT NOT NULL,
    path TEXT NOT NULL,
    PRIMARY KEY (key, path)
) WITHOUT ROWID;

CREATE TABLE link_changes (codes BLOB NOT NULL);

CREATE TABLE link_edges (
    target_id INTEGER NOT NULL,
    source_id INTEGER NOT NULL,
    flags INTEGER NOT NULL,
    PRIMARY KEY (target_id, source_id)
) WITHOUT ROWID;
CREATE INDEX link_edges_source ON link_edges (source_id, flags);

-- Targets are named, not numbered, so that these rows survive edits to the target's file.
CREATE TABLE link_uses (
    target_id INTEGER NOT NULL,  -- 0 when only the name is known.
    name TEXT NOT NULL,  -- '' for the file itself.
    source_id INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    certain INTEGER NOT NULL,
    in_test INTEGER NOT NULL,  -- Whether the owner is a test, as in Rust's inline modules.
    owner TEXT NOT NULL,  -- The definition that holds the use; '' at the top level.
    guards INTEGER NOT NULL,  -- As in `Reference`; the fewest of any span.
    spans BLOB NOT NULL,
    PRIMARY KEY (target_id, name, source_id, kind, certain, in_test, owner)
) WITHOUT ROWID;
-- Where each file's uses are. An index by source would repeat nearly all of that table.
CREATE TABLE link_targets (source_id INTEGER PRIMARY KEY, targets BLOB NOT NULL);

-- The keys that each file provides, with a row for each thing that holds one.
CREATE TABLE link_keys (
    path TEXT NOT NULL,
    namespace TEXT NOT NULL,
    text TEXT NOT NULL,
    line INTEGER NOT NULL,
    start_column INTEGER NOT NULL,
    length INTEGER NOT NULL,
    holder_path TEXT NOT NULL,  -- '' if nothing holds it.
    holder_name TEXT NOT NULL,
    is_main INTEGER NOT NULL,  -- False for what runs on the way to a route's handler.
    route TEXT NOT NULL
);
CREATE INDEX link_keys_path ON link_keys (path);
CREATE INDEX link_keys_text ON link_keys (namespace, text);
CREATE INDEX link_keys_holder ON link_keys (holder_path);

CREATE TABLE link_summary (
    stale INTEGER NOT NULL,  -- Whether edges changed since the files' statistics were computed.
    sources INTEGER NOT NULL,
    core_threshold INTEGER NOT NULL,
    chosen_threshold INTEGER  -- The workspace's own, if it has set one.
);
INSERT INTO link_summary VALUES (0, 0, 10, NULL);
"""
