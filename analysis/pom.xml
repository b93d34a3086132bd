<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>gpudyno</groupId>
    <artifactId>gpudyno-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>analysis</artifactId>

  <dependencies>
    <dependency>
      <groupId>gpudyno</groupId>
      <artifactId>harness-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-text</artifactId>
      <version>1.15.0</version>
    </dependency>
  </dependencies>
</project>
