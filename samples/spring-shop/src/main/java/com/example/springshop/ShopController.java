package com.example.springshop;

import dev.fusebox.Fusebox;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
class ShopController {
  record Balance(long points, boolean estimated) {}

  record Receipt(long order, long points) {}

  private final Catalog catalog;
  private final Orders orders;
  private final Points points;

  ShopController(Catalog catalog, Orders orders, Points points) {
    this.catalog = catalog;
    this.orders = orders;
    this.points = points;
  }

  @GetMapping("/products/{id}")
  ResponseEntity<Catalog.Product> product(@PathVariable long id) {
    return ResponseEntity.of(catalog.find(id));
  }

  @GetMapping("/points/{customer}")
  Balance points(@PathVariable String customer) {
    long balance = points.of(customer);
    return new Balance(balance, Fusebox.isDegraded());
  }

  @PostMapping("/orders")
  Receipt order(@RequestParam String customer, @RequestParam long product) {
    return new Receipt(orders.place(customer, product), points.award(customer));
  }
}
