// Core's Arrow files share their schema's encoder with Parquet, and are judged here, where pyarrow is at hand.
import { execFileSync } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { toRecordBatch } from '@querybasket/core/arrow';
import { missing, programOf } from '@querybasket/servers';
import { RecordBatchFileWriter } from 'apache-arrow';
import { expect, onTestFinished, test } from 'vitest';
import { arrow } from '../../core/dist/formats/arrow.js';
import { bytesOf, sampleTable, streamOf } from '../../core/test/values-samples.js';

// NaN never equals itself, so the tables are compared as pyarrow writes them again.
const COMPARE = `import sys, pyarrow as pa
ours, theirs = (pa.ipc.open_file(path).read_all() for path in sys.argv[1:])
ours.validate(full=True)
streamed = pa.ipc.open_stream(open(sys.argv[1], 'rb').read()[8:]).read_all()
def content(table): return [pa.RecordBatch.from_struct_array(pa.concat_arrays([b.to_struct_array()])).serialize() for b in table.to_batches()]
print(ours.num_rows, ours.schema.equals(theirs.schema, check_metadata=True), content(ours) == content(theirs) == content(streamed))`;

test.skipIf(await missing('pyarrow'))("pyarrow reads the same from an Arrow file as from apache-arrow's", async () => {
  const folder = await mkdtemp(join(tmpdir(), 'arrow-file-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const tables = [1, 7, 1100].map((rows) => sampleTable(rows, rows));
  const { columns } = tables[0]!;
  const batches = tables.map(({ batch }) => batch);
  const [ours, theirs] = [join(folder, 'ours'), join(folder, 'theirs')];
  await writeFile(ours, await bytesOf(arrow().encode(columns, streamOf(batches))));
  const writer = RecordBatchFileWriter.writeAll(batches.map((batch) => toRecordBatch(columns, batch)));
  await writeFile(theirs, writer.toUint8Array(true));
  expect(String(execFileSync(await programOf('pyarrow'), ['-c', COMPARE, ours, theirs])).trim()).toBe('1108 True True');
});
