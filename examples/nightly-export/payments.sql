SELECT payments.* FROM payments JOIN orders ON orders.id = payments.order_id WHERE orders.placed_on = :day
