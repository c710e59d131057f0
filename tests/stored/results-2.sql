CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    model TEXT NOT NULL,
    origin TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    submitted_at TEXT NOT NULL
);
CREATE TABLE scores (
    model TEXT NOT NULL,  -- its submission's, or that with " + HVG"
    task_id TEXT NOT NULL,
    submission_id INTEGER NOT NULL REFERENCES submissions,
    labels_sha256 TEXT NOT NULL,
    protocol TEXT NOT NULL,
    metric TEXT NOT NULL,
    score REAL NOT NULL,
    repeats TEXT NOT NULL,  -- a JSON list: the score of each repeat
    resampled BLOB NOT NULL,  -- little-endian float32: the score on each shared resample
    PRIMARY KEY (model, task_id)
);
CREATE TABLE keys (
    model TEXT PRIMARY KEY,
    sha256 TEXT NOT NULL,
    issued_at TEXT NOT NULL
);
PRAGMA application_id = 1197566305;
PRAGMA user_version = 2;
INSERT INTO submissions VALUES (1, 'SIM-encoder', 'upload', 'ab', '2026-12-26T00:00:00+00:00');
INSERT INTO scores VALUES ('SIM-encoder', 't001', 1, 'cd', 'linear-probe-1', 'auroc', 0.75, '[0.5, 1.0]', x'0000003f0000803f');
INSERT INTO scores VALUES ('SIM-encoder + HVG', 't001', 1, 'cd', 'linear-probe-1', 'auroc', 0.5, '[0.5, 0.5]', x'0000003f0000003f');
-- The key is 32 zeros.
INSERT INTO keys VALUES ('SIM-encoder', '84e0c0eafaa95a34c293f278ac52e45ce537bab5e752a00e6959a13ae103b65a', '2026-12-26T00:00:00+00:00');
