"""Arguments: the output file, the URL, the query. Writes each batch as it arrives."""
import sys

import adbc_driver_postgresql.dbapi
import pyarrow

path, url, query = sys.argv[1:]
with adbc_driver_postgresql.dbapi.connect(url) as connection, connection.cursor() as cursor:
    cursor.execute(query)
    batches = cursor.fetch_record_batch()
    if path.endswith(".parquet"):
        import pyarrow.parquet

        writer = pyarrow.parquet.ParquetWriter(path, batches.schema, compression="snappy")
    else:
        writer = pyarrow.ipc.new_file(path, batches.schema)
    with writer:
        for batch in batches:
            writer.write_batch(batch)
