import { DuckDBBlobValue, DuckDBInstance } from '@duckdb/node-api';

const toCell = (value) =>
  value instanceof DuckDBBlobValue ? value.bytes : typeof value === 'object' && value !== null ? String(value) : value;

/** An empty database for a dialect, and a way into it that runs none of querybasket's code. */
export async function startDuckdb(dialect) {
  const instance = await DuckDBInstance.create(':memory:', { threads: '1' });
  return {
    dialect,
    connection: instance,
    async connect() {
      const connection = await instance.connect();
      return {
        execute: async (sql) => void (await connection.run(sql)),
        read: async (sql) => (await connection.runAndReadAll(sql)).getRows().map((row) => row.map(toCell)),
        close: async () => connection.closeSync(),
      };
    },
    stop: async () => instance.closeSync(),
  };
}
