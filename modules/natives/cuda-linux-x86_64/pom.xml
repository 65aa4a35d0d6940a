<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.kiln</groupId>
    <artifactId>kiln-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>

  <artifactId>kiln-natives-cuda-linux-x86_64</artifactId>
  <description>The CUDA preset and its native jars for Linux on x86-64</description>

  <dependencies>
    <dependency>
      <groupId>dev.kiln</groupId>
      <artifactId>kiln-target-spi</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>cuda</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>cuda</artifactId>
      <version>${cuda.version}</version>
      <classifier>linux-x86_64</classifier>
    </dependency>
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>javacpp</artifactId>
      <version>${javacpp.version}</version>
      <classifier>linux-x86_64</classifier>
    </dependency>
  </dependencies>
</project>
