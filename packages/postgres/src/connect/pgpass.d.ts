// The package's main function takes no file name, so it cannot serve `passfile`.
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
