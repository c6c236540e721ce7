<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.fusebox</groupId>
    <artifactId>fusebox-tests</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>fusebox-tests-edge</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.fusebox</groupId>
      <artifactId>fusebox-tests-harness</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.tomcat.embed</groupId>
      <artifactId>tomcat-embed-core</artifactId>
      <version>11.0.29</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.javalin</groupId>
      <artifactId>javalin</artifactId>
      <version>${javalin.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-webmvc</artifactId>
      <version>7.1.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>${slf4j.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <!-- The tests' own JVM holds the servers, so it runs under the packaged agent. -->
          <argLine>-XX:+UseSerialGC -XX:TieredStopAtLevel=1 "-javaagent:${project.basedir}/../../agent/target/fusebox.jar=port=0,home=${project.build.directory}/home"</argLine>
          <systemPropertyVariables>
            <agent.home>${project.build.directory}/home</agent.home>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Has the sample built before any test. With -Dpacked, tests use the jar that is there. -->
      <id>pack-first</id>
      <activation>
        <property>
          <name>!packed</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.fusebox</groupId>
          <artifactId>fusebox-sample-spring-shop</artifactId>
          <version>${project.version}</version>
          <type>pom</type>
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
