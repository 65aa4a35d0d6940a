<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.kiln</groupId>
    <artifactId>kiln-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>kiln-maven-plugin</artifactId>
  <packaging>maven-plugin</packaging>
  <description>Compiles a project's kernels into resources</description>

  <prerequisites>
    <maven>3.8.1</maven>
  </prerequisites>

  <properties>
    <plugin-tools.version>3.15.2</plugin-tools.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.kiln</groupId>
      <artifactId>kiln</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.maven</groupId>
      <artifactId>maven-plugin-api</artifactId>
      <version>3.8.7</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.maven.plugin-tools</groupId>
      <artifactId>maven-plugin-annotations</artifactId>
      <version>${plugin-tools.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.kiln</groupId>
      <artifactId>kiln-test-support</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-plugin-plugin</artifactId>
        <version>${plugin-tools.version}</version>
        <configuration>
          <goalPrefix>kiln</goalPrefix>
          <extractors>
            <extractor>java-annotations</extractor>
          </extractors>
          <mojoDependencies>
            <dependency>dev.kiln:kiln</dependency>
          </mojoDependencies>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
