#!/bin/sh
set -eu
here=$(dirname "$0") day=$1 to=$2/$1

extract() {
  querybasket extract shop "@$here/orders.sql" "@$here/payments.sql" --config "$here/databases.json" \
    --param "day:date=$day" --consistency snapshot --to "$to/" "$@"
}

extract --resume || extract --overwrite
querybasket verify "$to/"
