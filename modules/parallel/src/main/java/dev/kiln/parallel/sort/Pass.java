package dev.kiln.parallel.sort;

/** One stable move of all the keys and values into the order of one digit. Passes count from 0. */
record Pass(int number, long length, Order order, Column keys, Column values) {
    int digit(long key) {
        return order.digit(key, number);
    }
}
