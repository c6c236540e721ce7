<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.fusebox</groupId>
    <artifactId>fusebox-tests</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>fusebox-tests-kafka</artifactId>
  <description>Faults on Kafka's clients, beside a real broker that really misbehaves.</description>

  <properties>
    <kafka-clients.version>${kafka.version}</kafka-clients.version>
    <kafka-oldest.version>3.1.2</kafka-oldest.version>
    <oldest-client.skip>${skipITs}</oldest-client.skip>
    <spring-kafka.version>4.2.0</spring-kafka.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.fusebox</groupId>
      <artifactId>fusebox-tests-harness</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
      <version>${kafka-clients.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>${kafka.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.kafka</groupId>
      <artifactId>spring-kafka</artifactId>
      <version>${spring-kafka.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- The broker keeps its own version of the client, whichever is under test. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>process-test-resources</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}/clients</outputDirectory>
              <artifactItems>
                <artifactItem><groupId>org.apache.kafka</groupId><artifactId>kafka-clients</artifactId><version>${kafka.version}</version></artifactItem>
                <artifactItem><groupId>org.apache.kafka</groupId><artifactId>kafka-clients</artifactId><version>${kafka-oldest.version}</version></artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <!-- The tests' own JVM is the application: it runs under the packaged agent. -->
          <argLine>-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -javaagent:${project.basedir}/../../agent/target/fusebox.jar=port=0,home=${project.build.directory}/home</argLine>
          <systemPropertyVariables>
            <agent.home>${project.build.directory}/home</agent.home>
            <broker.clients>${project.build.directory}/clients/kafka-clients-${kafka.version}.jar</broker.clients>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <!-- The plain client once more, at the low end. scripts/matrix adds Spring's low end. -->
            <id>oldest-client</id>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
            <configuration>
              <skipITs>${oldest-client.skip}</skipITs>
              <reportNameSuffix>oldest-client</reportNameSuffix>
              <excludes>
                <exclude>**/SpringKafkaIT*</exclude>
                <exclude>**/UnawareServiceIT*</exclude>
              </excludes>
              <classpathDependencyExcludes>org.apache.kafka:kafka-clients</classpathDependencyExcludes>
              <additionalClasspathElements>${project.build.directory}/clients/kafka-clients-${kafka-oldest.version}.jar</additionalClasspathElements>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>oldest</id>
      <properties>
        <kafka-clients.version>${kafka-oldest.version}</kafka-clients.version>
        <oldest-client.skip>true</oldest-client.skip>
        <spring-kafka.version>2.8.11</spring-kafka.version>
      </properties>
      <build>
        <directory>${project.basedir}/target/oldest</directory>
      </build>
    </profile>
  </profiles>
</project>
