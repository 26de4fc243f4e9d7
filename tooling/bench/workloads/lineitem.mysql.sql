-- The table of lineitem.postgres.sql, for MySQL and MariaDB. Its rows are copied from there.
DROP TABLE IF EXISTS lineitem;
CREATE TABLE lineitem (
  l_orderkey bigint NOT NULL, l_partkey int, l_suppkey int, l_linenumber int NOT NULL,
  l_quantity decimal(15, 2), l_extendedprice decimal(15, 2), l_discount decimal(15, 2), l_tax decimal(15, 2),
  l_returnflag varchar(1), l_linestatus varchar(1), l_shipdate date, l_commitdate date, l_receiptdate date,
  l_shipinstruct varchar(25), l_shipmode varchar(10), l_comment varchar(44),
  PRIMARY KEY (l_orderkey, l_linenumber));
