SELECT * FROM orders WHERE placed_on = :day
