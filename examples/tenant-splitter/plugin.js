/**
 * One page for each value of the result's `tenant` column.
 *
 * @type {import('@querybasket/core').Splitter}
 */
export async function byTenant({ columns, from, column, literal, select }) {
  const found = columns.find(({ name }) => name.toLowerCase() === 'tenant');
  if (!found) return { declined: 'its result has no tenant column' };

  const tenant = column(found.name);
  const rows = await select(`SELECT DISTINCT ${tenant} AS tenant FROM ${from} ORDER BY 1`);
  return {
    // NULL equals nothing, so rows without a tenant need a condition of their own.
    conditions: rows
      .map((row) => Object.values(row)[0])
      .map((value) => (value === null ? `${tenant} IS NULL` : `${tenant} = ${literal(value)}`)),
    reason: 'Each page is one tenant.',
  };
}

/** @type {import('@querybasket/core').Plugin} */
export default { splitters: { tenant: byTenant } };
