-- A first tour: lakelet sql -f examples/quickstart.sql
-- It works in the database `quickstart` of ./warehouse, and can be run again.

CREATE DATABASE IF NOT EXISTS quickstart;
USE quickstart;
DROP TABLE IF EXISTS trips;

CREATE TABLE trips (id INT, rider STRING, fare DECIMAL(8,2), ts BIGINT, city STRING)
USING hudi
PARTITIONED BY (city)
TBLPROPERTIES (type = 'mor', primaryKey = 'id', preCombineField = 'ts');

INSERT INTO trips VALUES
  (1, 'rider-A', 19.10, 100, 'san_francisco'),
  (2, 'rider-B', 27.70, 100, 'san_francisco'),
  (3, 'rider-C', 34.15, 100, 'sao_paulo'),
  (4, 'rider-D', 17.85, 100, 'chennai');

-- INSERT upserts. Trip 1 is newer than the stored row and replaces it; trip 2 is older and loses.
INSERT INTO trips VALUES
  (1, 'rider-A', 21.00, 200, 'san_francisco'),
  (2, 'rider-B', 0.00, 50, 'san_francisco');

UPDATE trips SET fare = fare + 5 WHERE city = 'sao_paulo';
DELETE FROM trips WHERE rider = 'rider-D';

MERGE INTO trips AS t
USING (VALUES (3, 'rider-C', 40.00, 300, 'sao_paulo'), (5, 'rider-E', 12.50, 300, 'chennai'))
  AS s (id, rider, fare, ts, city)
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET *
WHEN NOT MATCHED THEN INSERT *;

SELECT * FROM trips ORDER BY id;

-- Compaction folds the log files into Parquet, so the read-optimized view catches up.
RUN COMPACTION ON trips;
SELECT city, count(*) AS trips, sum(fare) AS fares FROM trips_ro GROUP BY city ORDER BY city;

CALL show_commits(table => 'trips', limit => 10);
