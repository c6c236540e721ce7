<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.fusebox</groupId>
    <artifactId>fusebox-tests</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>fusebox-tests-harness</artifactId>
  <description>Forks JVMs under the packaged jar, and starts real servers for them to call.</description>

  <dependencies>
    <dependency>
      <groupId>dev.fusebox</groupId>
      <artifactId>fusebox-annotations</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.fusebox</groupId>
      <artifactId>fusebox-control</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <version>4.4.0</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- Has the jars built before any test. With -Dpacked, tests use the jars that are there. -->
      <id>pack-first</id>
      <activation>
        <property>
          <name>!packed</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.fusebox</groupId>
          <artifactId>fusebox-agent</artifactId>
          <version>${project.version}</version>
          <scope>provided</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
        <dependency>
          <groupId>dev.fusebox</groupId>
          <artifactId>fusebox-sample-shop</artifactId>
          <version>${project.version}</version>
          <scope>provided</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
