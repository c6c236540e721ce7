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
    <module>frameworks</module>
    <module>races</module>
    <module>api</module>
    <module>page</module>
    <module>clients</module>
    <module>edge</module>
    <module>foreign</module>
    <module>corpus</module>
    <module>redis</module>
    <module>lab</module>
    <module>stress</module>
    <module>fallbacks</module>
    <module>monitoring</module>
    <module>fuzz</module>
    <module>release</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.source.skip>true</maven.source.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <failsafe.timeout>600</failsafe.timeout>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <!-- Forked JVMs take their class path from java.class.path. -->
          <useManifestOnlyJar>false</useManifestOnlyJar>
          <useModulePath>false</useModulePath>
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
          <trimStackTrace>true</trimStackTrace>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>oldest</id>
      <modules>
        <module>frameworks/oldest</module>
      </modules>
    </profile>
    <profile>
      <!-- The measuring programs in benchmarks/src/MODULE use the libraries and fixtures of tests/MODULE. -->
      <id>benchmarks</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>build-helper-maven-plugin</artifactId>
            <version>3.6.2</version>
            <executions>
              <execution>
                <goals>
                  <goal>add-test-source</goal>
                </goals>
                <configuration>
                  <sources>
                    <source>${project.basedir}/../../benchmarks/src/${project.basedir.name}/java</source>
                  </sources>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
