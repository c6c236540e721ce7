package dev.fusebox.clients.http;

class ReactorNettyOverHttp2IT extends ReactorNettyIT {
  @Override
  boolean http2() {
    return true;
  }
}
