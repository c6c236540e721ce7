package com.example.shop.demo;

import com.example.shop.demo.Downstream.Route;
import java.net.URI;
import java.util.List;

/** The points and inventory services, each on a free port of its own. */
public final class Downstreams implements AutoCloseable {
  private final Downstream points =
      new Downstream(List.of(new Route("points", 120, 50), new Route("redemptions", 20, 5)));
  private final Downstream inventory =
      new Downstream(
          List.of(
              new Route("stock", 25, 5),
              new Route("prices", 1999, 5),
              new Route("delivery", 2, 100)));

  /** Starts both services, and prints where they are. */
  public static Downstreams startAndAnnounce() {
    Downstreams both = new Downstreams();
    System.out.println("points listens on " + both.points());
    System.out.println("inventory listens on " + both.inventory());
    return both;
  }

  public URI points() {
    return points.url();
  }

  public URI inventory() {
    return inventory.url();
  }

  @Override
  public void close() {
    points.close();
    inventory.close();
  }

  public static void main(String[] args) {
    startAndAnnounce();
  }
}
