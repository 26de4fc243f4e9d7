// The main function of pgpass takes no file name, so it cannot support `passfile`. Its internal helper is used instead,
// which is why pgpass is pinned to an exact version.
declare module 'pgpass/lib/helper.js' {
  const helper: {
    getFileName(): string;
    usePgPass(stats: import('node:fs').Stats, file: string): boolean;
    getPassword(
      login: { host: string; port: number; database?: string; user?: string },
      file: NodeJS.ReadableStream,
      found: (password: string | undefined) => void,
    ): void;
  };
  export default helper;
}
