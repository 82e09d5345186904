export default /* sql */ `
-- id_hash is the HMAC of the cookie's random value, keyed with the token that signed in. A row therefore reveals
-- neither of them, and matches no cookie once that token has changed.
create table sessions (id_hash text primary key, expires_at timestamptz not null);
`;
