package com.example.visits;

import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The tables of pets and of their visits. */
@Repository
public class Records {
  /** A patient. */
  public record Pet(int id, String name) {}

  /** One time that a pet was seen. */
  public record Visit(int id, int pet, String reason) {}

  private final JdbcClient database;

  Records(JdbcClient database) {
    this.database = database;
  }

  public List<Pet> pets() {
    return database.sql("SELECT id, name FROM pets ORDER BY id").query(Pet.class).list();
  }

  public Optional<Pet> pet(int id) {
    return database
        .sql("SELECT id, name FROM pets WHERE id = ?")
        .param(id)
        .query(Pet.class)
        .optional();
  }

  public List<Visit> visitsOf(int pet) {
    return database
        .sql("SELECT id, pet, reason FROM visits WHERE pet = ? ORDER BY id")
        .param(pet)
        .query(Visit.class)
        .list();
  }

  public Visit addVisit(int pet, String reason) {
    return database
        .sql("INSERT INTO visits (pet, reason) VALUES (?, ?) RETURNING id, pet, reason")
        .params(pet, reason)
        .query(Visit.class)
        .single();
  }
}
