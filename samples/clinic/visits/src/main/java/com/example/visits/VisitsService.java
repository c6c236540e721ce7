package com.example.visits;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Starts the service. */
@SpringBootApplication
public class VisitsService {
  public static void main(String[] args) {
    SpringApplication.run(VisitsService.class, args);
  }
}
