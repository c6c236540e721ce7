package com.example.springshop;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Starts the shop. */
@SpringBootApplication(proxyBeanMethods = false)
public final class SpringShop {
  private SpringShop() {}

  public static void main(String[] args) {
    SpringApplication.run(SpringShop.class, args);
  }
}
