<project>
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version></parent>
  <artifactId>till</artifactId>
  <dependencies>
    <dependency><groupId>shop</groupId><artifactId>prices</artifactId><version>1</version></dependency>
  </dependencies>
</project>
