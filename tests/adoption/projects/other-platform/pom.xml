<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>com.example</groupId>
  <artifactId>other-platform</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <repositories>
    <repository>
      <id>kiln</id>
      <url>${kiln.repository}</url>
    </repository>
  </repositories>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.kiln</groupId>
        <artifactId>kiln-bom</artifactId>
        <version>0.2.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <!-- For Linux on x86-64, whatever the building machine is. -->
  <dependencies>
    <dependency>
      <groupId>dev.kiln</groupId>
      <artifactId>kiln</artifactId>
      <exclusions>
        <exclusion>
          <groupId>org.bytedeco</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.kiln</groupId>
      <artifactId>kiln-natives-llvm-linux-x86_64</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.kiln</groupId>
      <artifactId>kiln-natives-cuda-linux-x86_64</artifactId>
    </dependency>
  </dependencies>
</project>
