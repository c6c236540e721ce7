CREATE TABLE IF NOT EXISTS pets (id integer PRIMARY KEY, name text NOT NULL);
CREATE TABLE IF NOT EXISTS visits (id serial PRIMARY KEY, pet integer NOT NULL REFERENCES pets, reason text NOT NULL);

INSERT INTO pets SELECT n, 'Pet ' || n FROM generate_series(1, 11) n ON CONFLICT DO NOTHING;
INSERT INTO visits (pet, reason) SELECT id, 'check-up' FROM pets WHERE NOT EXISTS (SELECT FROM visits);
