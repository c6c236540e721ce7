package app;

import app.internal.Prices;
import java.io.IOException;

public final class Main {
  public static void main(String[] args) throws IOException {
    Prices prices = new Prices();
    System.out.println("answers: " + prices.price() + " " + prices.price());
    System.in.read();
  }
}
