-- Each click with its user's country. Guests all sign in with one address, in several spellings.
SET spark.sql.autoBroadcastJoinThreshold=-1;
-- These small files are split among many maps, as the real ones would be.
SET spark.sql.files.maxPartitionBytes=64k;

CREATE TEMPORARY VIEW clicks (click_id BIGINT, user_id BIGINT, page STRING, email STRING, clicked_at TIMESTAMP)
USING csv OPTIONS (path 'sample-data/spark/clicks.csv', header 'true');

CREATE TEMPORARY VIEW users (user_id BIGINT, email STRING, country STRING)
USING csv OPTIONS (path 'sample-data/spark/users.csv', header 'true');

SELECT u.country, count(*) AS clicks
FROM clicks c JOIN users u ON lower(trim(c.email)) = u.email
GROUP BY u.country;
