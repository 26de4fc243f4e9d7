"""Arguments: the output file, then read_sql's arguments as JSON."""
import json
import sys

import connectorx
import pyarrow

path, arguments = sys.argv[1:]
table = connectorx.read_sql(return_type="arrow", **json.loads(arguments))
if path.endswith(".parquet"):
    import pyarrow.parquet

    pyarrow.parquet.write_table(table, path, compression="snappy")
else:
    with pyarrow.ipc.new_file(path, table.schema) as writer:
        writer.write_table(table)
