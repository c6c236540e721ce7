package dev.fusebox.clients;

class ReactorNettyOverHttp2IT extends ReactorNettyIT {
  @Override
  boolean http2() {
    return true;
  }
}
