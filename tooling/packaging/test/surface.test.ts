// The published surface is a promise. After an intended addition, record it with `vitest run surface --update`.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { packagesOf, root } from '@querybasket/scripts';
import { expect, it, onTestFinished } from 'vitest';
import { run } from './project.js';

const entries = packagesOf()
  .filter(({ manifest }) => !manifest.private && manifest.exports)
  .flatMap(({ manifest, directory }) =>
    Object.entries(manifest.exports)
      .filter(([path, target]) => target.types && !path.includes('internal'))
      .map(([path, { types }]) => ({ name: manifest.name + path.slice(1), folder: directory, types })),
  );

it.each(entries)('$name has its recorded API', async ({ name, folder, types }) => {
  const reports = mkdtempSync(join(tmpdir(), 'querybasket-api-'));
  onTestFinished(() => rmSync(reports, { recursive: true }));
  const entry = join(folder, types);
  const config = ExtractorConfig.prepare({
    configObject: {
      projectFolder: folder,
      mainEntryPointFilePath: entry,
      newlineKind: 'lf',
      compiler: { overrideTsconfig: { files: [entry], compilerOptions: { module: 'nodenext', skipLibCheck: true } } },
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
  Extractor.invoke(config, { localBuild: true, messageCallback: (message) => (message.handled = true) });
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
