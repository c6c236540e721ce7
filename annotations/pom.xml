<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.fusebox</groupId>
    <artifactId>fusebox-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>fusebox-annotations</artifactId>
  <name>Fusebox annotations</name>
  <description>What applications compile against. It has no dependencies.</description>

  <build>
    <finalName>fusebox-annotations</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <!-- Reads JSpecify from the class path, so that users' modules need not find it. -->
            <arg>--add-reads=dev.fusebox=ALL-UNNAMED</arg>
          </compilerArgs>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
