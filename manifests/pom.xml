<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.chandler</groupId>
    <artifactId>chandler</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>chandler-manifests</artifactId>
  <description>Reads YAML and specs: schemas, Preset layers, and the resolver of references.</description>
  <dependencies>
    <dependency>
      <groupId>dev.chandler</groupId>
      <artifactId>chandler-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.chandler</groupId>
      <artifactId>chandler-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-text</artifactId>
    </dependency>
  </dependencies>
</project>
