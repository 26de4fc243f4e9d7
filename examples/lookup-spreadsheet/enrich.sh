#!/bin/sh
# Usage: enrich.sh DATABASE_URL
exec querybasket lookup "$1" 'SELECT name, price FROM products WHERE code = {"Product code"}' \
  --input "$(dirname "$0")/orders.csv" --decimal-mark comma --date-order dmy \
  --input-type 'Quantity=decimal' --input-type 'Ordered on=date' \
  --output 'input1.*' --output 'Product=name' --output 'Total=round(quantity * price, 2)' \
  --on-empty null-row --rejects rejects.jsonl --to priced.xlsx
