-- A schema of one's own, for PostgreSQL: a block-range index in place of the B-tree.
CREATE TABLE sensor_data (
    time timestamptz NOT NULL,
    sensor_id bigint NOT NULL,
    value double precision NOT NULL
);
CREATE INDEX ON sensor_data USING brin (time);
