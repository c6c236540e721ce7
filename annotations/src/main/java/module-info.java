/** The annotations and exceptions that applications compile against. */
module dev.fusebox {
  exports dev.fusebox;
}
