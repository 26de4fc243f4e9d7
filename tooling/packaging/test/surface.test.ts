// The published surface is a promise. After an intended addition, record it with `vitest run surface --update`.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { CompilerState, Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { packagesOf, root } from '@querybasket/scripts';
import { afterAll, expect, it } from 'vitest';
import { run } from './project.js';

const entries = packagesOf()
  .filter(({ manifest }) => !manifest.private && manifest.exports)
  .flatMap(({ manifest, directory }) =>
    Object.entries(manifest.exports)
      .filter(([path, target]) => target.types && !path.includes('internal'))
      .map(([path, { types }]) => ({ name: manifest.name + path.slice(1), folder: directory, types })),
  );

const reports = mkdtempSync(join(tmpdir(), 'querybasket-api-'));
afterAll(() => rmSync(reports, { recursive: true }));

function configure({ folder, types }) {
  return ExtractorConfig.prepare({
    configObject: {
      projectFolder: folder,
      mainEntryPointFilePath: join(folder, types),
      newlineKind: 'lf',
      compiler: {
        overrideTsconfig: { files: [join(folder, types)], compilerOptions: { module: 'nodenext', skipLibCheck: true } },
      },
      apiReport: {
        enabled: true,
        reportFileName: 'entry',
        reportFolder: reports,
        reportTempFolder: reports,
        includeForgottenExports: true,
      },
    },
    configObjectFullPath: undefined,
    packageJsonFullPath: join(folder, 'package.json'),
  });
}

/** One for all entries, as most of the work is parsing the declarations that they share. */
const compilerState = CompilerState.create(configure(entries[0]), {
  additionalEntryPoints: entries.map(({ folder, types }) => join(folder, types)),
});

it.each(entries)('$name has its recorded API', async ({ name, folder, types }) => {
  rmSync(join(reports, 'entry.api.md'), { force: true });
  Extractor.invoke(configure({ folder, types }), {
    compilerState,
    localBuild: true,
    messageCallback: (message) => (message.handled = true),
  });
  const declarations = readFileSync(join(reports, 'entry.api.md'), 'utf8')
    .split(/^```.*$/m)[1]
    .replace(/^ *\/\/.*\n/gm, '')
    .trim();
  await expect(`${declarations}\n`).toMatchFileSnapshot(`../surface/${name.split('/').slice(1).join('-')}.txt`);
});

it('the command has its recorded commands and flags', async () => {
  const bin = join(root, 'apps/cli/bin/querybasket.js');
  const help = (...command: string[]) => run(root, process.execPath, bin, ...command, '--help');
  const usages = [];
  for (const [, command] of (await help()).matchAll(/^ {2}(?!help)([a-z]+) /gm)) {
    const lines = (await help(command)).match(/^Usage: .*|^ {2}(-\w, )?--[\w-]+( [<[]\S+)?/gm);
    usages.push(lines.join('\n'));
  }
  await expect(`${usages.join('\n\n')}\n`).toMatchFileSnapshot(`../surface/${basename(bin, '.js')}.txt`);
});
