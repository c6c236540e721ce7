module app {
  requires dev.fusebox;
}
