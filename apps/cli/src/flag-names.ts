/** Rewrites the options that a library's advice names, such as `overwrite: true`, as the command's flags. */
export function withFlags(advice: string): string {
  return advice
    .replace(/\b(overwrite|resume): true\b/g, '--$1')
    .replace(/\b(consistency|strategy): '(\w+)'/g, '--$1 $2')
    .replaceAll('--resume and --consistency', '--resume --consistency');
}
