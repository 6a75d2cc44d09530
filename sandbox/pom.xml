<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.chandler</groupId>
    <artifactId>chandler</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>chandler-sandbox</artifactId>
  <description>A local cluster and cloud, on loopback.</description>

  <dependencies>
    <dependency>
      <groupId>dev.chandler</groupId>
      <artifactId>chandler-sdk</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>com.nimbusds</groupId>
      <artifactId>nimbus-jose-jwt</artifactId>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
    </dependency>
    <!-- Only the package inprocess uses it, and its callers bring the SDK themselves. -->
    <dependency>
      <groupId>com.databricks</groupId>
      <artifactId>databricks-sdk-java</artifactId>
      <scope>provided</scope>
    </dependency>
    <!-- The tests call the emulator with the same clients as the product. -->
    <dependency>
      <groupId>dev.chandler</groupId>
      <artifactId>chandler-aws</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.lettuce</groupId>
      <artifactId>lettuce-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.mysql</groupId>
      <artifactId>mysql-connector-j</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- A sandbox's processes take their options from the JVM that starts them. -->
          <argLine>${test.jvm} -Dchandler.checkout=${maven.multiModuleProjectDirectory} -Dchandler.tools=${chandler.tools}</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
