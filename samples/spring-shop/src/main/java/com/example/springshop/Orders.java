package com.example.springshop;

import dev.fusebox.Key;
import dev.fusebox.RateLimited;
import dev.fusebox.Timeout;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Takes orders, each in one transaction. */
@Service
class Orders {
  private final JdbcClient database;

  Orders(JdbcClient database) {
    this.database = database;
  }

  /** The guards run inside the transaction and on its thread, so a timeout rolls it back. */
  @Transactional
  @RateLimited(value = "5/m", per = "customer")
  @Timeout("2s")
  long place(@Key("customer") String customer, long product) {
    database.sql("update products set stock = stock - 1 where id = ?").param(product).update();
    return database
        .sql("insert into orders (product, customer) values (?, ?) returning id")
        .params(product, customer)
        .query(Long.class)
        .single();
  }
}
