package com.example.springshop;

import dev.fusebox.Fallback;
import dev.fusebox.Retry;
import dev.fusebox.Timeout;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;

/** The products. Reading is safe to repeat, and an answer from a few minutes ago will do. */
@Service
class Catalog {
  record Product(long id, String name, int stock) {}

  private final JdbcClient database;

  Catalog(JdbcClient database) {
    this.database = database;
  }

  @Timeout("2s")
  @Retry(attempts = 2)
  @Fallback(lastGood = "5m", sameForAll = true)
  Optional<Product> find(long id) {
    return database
        .sql("select id, name, stock from products where id = ?")
        .param(id)
        .query(Product.class)
        .optional();
  }
}
