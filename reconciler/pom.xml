<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.chandler</groupId>
    <artifactId>chandler</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>chandler-reconciler</artifactId>
  <description>Reconciles, previews and removes objects of any kind.</description>
  <dependencies>
    <dependency>
      <groupId>dev.chandler</groupId>
      <artifactId>chandler-manifests</artifactId>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
  </dependencies>
  <profiles>
    <profile>
      <id>checked</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <properties>
        <!-- CI's simulation runs long enough to gain from the optimizing compiler. -->
        <test.jvm>-XX:+UseParallelGC</test.jvm>
      </properties>
    </profile>
  </profiles>
</project>
