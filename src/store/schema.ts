/**
 * The statements that take `logs.db` from each version to the next. Version 0 is a new file, or carapace-mcp's.
 * A released entry never changes: add another.
 */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    session TEXT NOT NULL,
    door TEXT NOT NULL,
    kind TEXT NOT NULL,
    type TEXT NOT NULL,
    target TEXT NOT NULL,
    description TEXT NOT NULL,
    amount REAL,
    level TEXT,
    verdict TEXT NOT NULL,
    reason TEXT NOT NULL,
    verified INTEGER NOT NULL,
    ref INTEGER,
    detail TEXT NOT NULL,
    mac TEXT NOT NULL
  );
  CREATE INDEX events_by_session ON events (session);
  CREATE INDEX events_by_ref ON events (ref) WHERE ref IS NOT NULL;

  -- Both ends of the chain. 'first_link' leads to the oldest row kept, and 'next_link' to the row not yet written.
  CREATE TABLE chain (
    only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
    first_link TEXT NOT NULL,
    last_id INTEGER NOT NULL,
    next_link TEXT NOT NULL
  );

  -- The counts cover the session's events up to 'counted_through'. Later ones are added when they are read.
  CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    agent TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    folder TEXT,
    anchored_at INTEGER,
    total_when_anchored INTEGER NOT NULL DEFAULT 0,
    drift TEXT NOT NULL DEFAULT 'none',
    counted_through INTEGER NOT NULL DEFAULT 0,
    counts TEXT NOT NULL DEFAULT '{}'
  ) WITHOUT ROWID;

  -- A charge has the id of the event that made it.
  CREATE TABLE charges (
    id INTEGER PRIMARY KEY,
    day TEXT NOT NULL,
    session TEXT NOT NULL,
    cents INTEGER NOT NULL CHECK (cents >= 0),
    state TEXT NOT NULL CHECK (state IN ('reserved', 'settled', 'released'))
  );
  CREATE INDEX charges_by_day ON charges (day);
  CREATE TABLE day_totals (day TEXT PRIMARY KEY, cents INTEGER NOT NULL) WITHOUT ROWID;

  CREATE TABLE requests (
    id INTEGER PRIMARY KEY,
    decision INTEGER NOT NULL,
    session TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    state TEXT NOT NULL,
    route TEXT,
    expires_at INTEGER NOT NULL,
    about TEXT NOT NULL
  );
  CREATE INDEX open_requests ON requests (expires_at) WHERE state IN ('waiting', 'approved');
  CREATE TABLE grants (id INTEGER PRIMARY KEY, session TEXT, workspace TEXT, expires_at INTEGER, scope TEXT NOT NULL);
  CREATE TABLE handoffs (digest TEXT NOT NULL, session TEXT NOT NULL, at INTEGER NOT NULL);

  CREATE TABLE scorecards (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    session TEXT NOT NULL,
    report TEXT NOT NULL
  );
  CREATE INDEX scorecards_by_session ON scorecards (session);
  `,
  `
  -- The definition of each proxied tool, as it was first seen or last approved.
  CREATE TABLE pins (
    server TEXT NOT NULL,
    tool TEXT NOT NULL,
    digest TEXT NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (server, tool)
  );

  -- A prompt or a tool result, as keyed hashes. One row of kind 'overflow' holds what a session has no more room for.
  CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL,
    kind TEXT NOT NULL,
    tool TEXT NOT NULL,
    marks BLOB
  );
  CREATE INDEX sources_by_session ON sources (session);
  CREATE TABLE source_totals (
    session TEXT PRIMARY KEY,
    at INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    generation INTEGER NOT NULL DEFAULT 0
  ) WITHOUT ROWID;
  `,
  `
  -- What each prompt was about: its categories, and keyed hashes of its words. It came after the event 'after_event'.
  CREATE TABLE prompts (id INTEGER PRIMARY KEY, session TEXT NOT NULL, after_event INTEGER NOT NULL, subject TEXT NOT NULL);
  CREATE INDEX prompts_by_session ON prompts (session);

  -- The goals that a session ran under after the event 'after_event', and the project that they came from.
  CREATE TABLE session_goals (
    id INTEGER PRIMARY KEY,
    session TEXT NOT NULL,
    after_event INTEGER NOT NULL,
    project TEXT,
    goals TEXT NOT NULL
  );
  CREATE INDEX goals_by_session ON session_goals (session);

  -- A review covers its session's events up to 'through'. An automatic one gives way to the next of that session.
  ALTER TABLE scorecards ADD COLUMN through INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE scorecards ADD COLUMN automatic INTEGER NOT NULL DEFAULT 0;
  -- Whether the session counts toward the lessons in force.
  ALTER TABLE scorecards ADD COLUMN teaches INTEGER NOT NULL DEFAULT 0;
  CREATE INDEX scorecards_by_time ON scorecards (through);
  UPDATE scorecards SET through = coalesce((SELECT max(id) FROM events WHERE session = scorecards.session AND at <= scorecards.at), 0);

  -- Counts now include the number of actions, by which anchors fall due.
  UPDATE sessions SET counts = '{}', counted_through = 0, total_when_anchored = 0;
  `,
  `
  -- The structured action of an entry, as JSON, and the words that say what it is about. Both are null in older entries.
  ALTER TABLE events ADD COLUMN action TEXT;
  ALTER TABLE events ADD COLUMN subject TEXT;

  -- Small facts that later calls are judged by, such as the total on a page. 'session' is empty if all sessions share one.
  CREATE TABLE facts (
    session TEXT NOT NULL,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    at INTEGER NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (session, kind, key)
  );
  CREATE INDEX facts_by_time ON facts (at);
  `,
  `
  -- A source's ordinary words, and what each of its passages is. In an older row both are null, and its marks end in flags.
  ALTER TABLE sources ADD COLUMN words BLOB;
  ALTER TABLE sources ADD COLUMN outline TEXT;

  -- A row with no marks says that the session read something of which nothing is known. Sources that expired left none.
  INSERT INTO sources (session, kind, tool)
    SELECT id, 'content', '' FROM sessions
    WHERE started_at < (unixepoch() - 30 * 86400) * 1000
      AND id NOT IN (SELECT session FROM source_totals)
      AND EXISTS (SELECT 1 FROM events WHERE session = sessions.id AND kind = 'outcome');
  `,
];
