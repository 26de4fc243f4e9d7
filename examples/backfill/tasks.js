import pg from 'pg';

// Pages are read on read-only connections, so the task writes through its own.
const pool = new pg.Pool({ connectionString: process.env.PROD_URL, max: 1, allowExitOnIdle: true });
pool.on('error', (error) => console.error(error.message));

/** A page may run twice, so it sets a value rather than adds to one. */
export async function slugs(page) {
  const [ids, values] = [[], []];
  for await (const { id, title } of page.rows()) {
    ids.push(id);
    values.push(
      title
        .normalize('NFKD')
        .replace(/\p{M}/gu, '')
        .toLowerCase()
        .replace(/[^\p{L}\p{N}]+/gu, '-'),
    );
  }
  await pool.query(
    'UPDATE articles SET slug = made.slug FROM unnest($1::bigint[], $2::text[]) made (id, slug) WHERE articles.id = made.id',
    [ids, values],
  );
  return ids.length;
}
