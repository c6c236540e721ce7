package com.example.visits;

import com.example.visits.Records.Pet;
import com.example.visits.Records.Visit;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** The service's endpoints. */
@RestController
public class PetsController {
  /** A pet with all of its visits. */
  public record History(Pet pet, List<Visit> visits) {}

  private final Records records;

  PetsController(Records records) {
    this.records = records;
  }

  /**
   * Makes one query for the pets and one more for each of them, a mistake left here to be found.
   */
  @GetMapping("/pets")
  public List<History> histories() {
    return records.pets().stream()
        .map(pet -> new History(pet, records.visitsOf(pet.id())))
        .toList();
  }

  @GetMapping("/pets/{id}")
  public Pet pet(@PathVariable int id) {
    return records.pet(id).orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND));
  }

  @GetMapping("/pets/{id}/visits")
  public List<Visit> visits(@PathVariable int id) {
    return records.visitsOf(id);
  }

  @PostMapping("/pets/{id}/visits")
  @ResponseStatus(HttpStatus.CREATED)
  public Visit addVisit(@PathVariable int id, @RequestParam String reason) {
    return records.addVisit(pet(id).id(), reason);
  }
}
