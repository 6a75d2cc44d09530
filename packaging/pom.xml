<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.chandler</groupId>
    <artifactId>chandler</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>chandler-packaging</artifactId>
  <description>Builds the release: the operator's image, the CLI's archive, the chart and the SBOM.</description>
  <dependencies>
    <dependency>
      <groupId>dev.chandler</groupId>
      <artifactId>chandler-cli</artifactId>
    </dependency>
  </dependencies>
</project>
