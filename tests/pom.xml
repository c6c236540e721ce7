<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.fusebox</groupId>
    <artifactId>fusebox-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>fusebox-tests</artifactId>
  <packaging>pom</packaging>
  <description>Tests that run the packaged jar in forked JVMs.</description>

  <modules>
    <module>harness</module>
    <module>boot</module>
    <module>guards</module>
    <module>races</module>
    <module>api</module>
    <module>page</module>
    <module>clients</module>
    <module>edge</module>
    <module>redis</module>
    <module>lab</module>
  </modules>
</project>
