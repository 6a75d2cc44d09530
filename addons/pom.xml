<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.chandler</groupId>
    <artifactId>chandler</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>chandler-addons</artifactId>
  <description>The kind Addon, and the gateway to Helm.</description>
  <dependencies>
    <dependency>
      <groupId>dev.chandler</groupId>
      <artifactId>chandler-aws</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-client</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-httpclient-jdk</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
