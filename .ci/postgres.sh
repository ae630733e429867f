# Sourced: starts a throwaway Postgres with pgvector from conda-forge, exports TEST_POSTGRES_URL and POSTGRES_BIN, and stops it on exit.
# Its trap replaces the caller's, so it goes on to the caller's `on_exit` function, if there is one.
pg=$(mktemp -d /tmp/footnote-postgres.XXXXXX)
chmod 755 "$pg"
mkdir "$pg/data"
micromamba create --yes --quiet --prefix "$pg/env" --override-channels -c conda-forge postgresql 'pgvector>=0.8' >/dev/null

# Postgres refuses to run as root.
as_owner=()
if [ "$(id -u)" = 0 ]; then
  chown nobody "$pg/data"
  as_owner=(runuser -u nobody --)
fi
pg_run() { (cd "$pg" && "${as_owner[@]}" "$pg/env/bin/$1" --pgdata "$pg/data" "${@:2}" >/dev/null); }
trap 'pg_run pg_ctl stop --mode immediate || true; rm -rf "$pg"; if declare -F on_exit >/dev/null; then on_exit; fi' EXIT

pg_port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(String(s.address().port)); s.close(); })')
pg_run initdb --username postgres --auth trust --encoding UTF8 --locale C.UTF-8
pg_run pg_ctl start --wait --log "$pg/data/log" --options "-h 127.0.0.1 -p $pg_port -k '' -c fsync=off -c full_page_writes=off"
export POSTGRES_BIN="$pg/env/bin" TEST_POSTGRES_URL="postgres://postgres@127.0.0.1:$pg_port/postgres"
